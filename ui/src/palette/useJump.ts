// The way to go to a pull request, a review or a comment by its address.

import { createContext, useContext } from "react";

const URL_FORM = /^(https?:\/\/)?[^\s/]+\/[\w.-]+\/[\w.-]+\/pull\/\d+\S*$/i;
const SHORT_FORM = /^[\w.-]+\/[\w.-]+#\d+$/;

export const isAddress = (text: string): boolean =>
  URL_FORM.test(text.trim()) || SHORT_FORM.test(text.trim());

export const JumpContext = createContext<(address: string) => void>(() => {});
export const useJump = (): ((address: string) => void) => useContext(JumpContext);
