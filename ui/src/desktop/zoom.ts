// The size of the whole page, in the steps that browsers use.

import { Scan, ZoomIn, ZoomOut } from "lucide-react";
import { declareActions, useActions } from "../actions";
import { setZoom } from "../core";
import { load, store } from "../stored";

const STEPS: readonly number[] = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

const ACTIONS = declareActions("Everywhere", {
  larger: { name: "Zoom in", keys: ["mod++", "mod+="], icon: ZoomIn, inFields: true },
  smaller: { name: "Zoom out", keys: ["mod+-"], icon: ZoomOut, inFields: true },
  actual: { name: "Actual size", keys: ["mod+0"], icon: Scan, inFields: true },
});

let factor = STEPS.find((step) => step === load("zoom")) ?? 1;

function zoomTo(next: number | undefined): void {
  factor = next ?? factor;
  store("zoom", factor);
  void setZoom(factor);
}

export function restoreZoom(): void {
  if (factor !== 1) void setZoom(factor);
}

export function useZoom(): void {
  useActions(ACTIONS, {
    larger: () => zoomTo(STEPS[STEPS.indexOf(factor) + 1]),
    smaller: () => zoomTo(STEPS[STEPS.indexOf(factor) - 1]),
    actual: () => zoomTo(1),
  });
}
