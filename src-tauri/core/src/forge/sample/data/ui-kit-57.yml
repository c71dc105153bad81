number: 57
title: Add date picker
branch: date-picker
body: A month view for choosing one day. Ranges come in a later pull request.

commits:
  - message: Add calendar helpers
    ago: 12h
    files:
      src/calendar.ts: |
        export function addMonths(date: Date, count: number): Date {
          return new Date(date.getFullYear(), date.getMonth() + count, 1);
        }

        export function daysOf(month: Date): Date[] {
          const [year, index] = [month.getFullYear(), month.getMonth()];
          const length = new Date(year, index + 1, 0).getDate();
          return Array.from({ length }, (_, day) => new Date(year, index, day + 1));
        }

        /** The day as YYYY-MM-DD. */
        export function formatDay(date: Date): string {
          return date.toISOString().slice(0, 10);
        }
  - message: Add DatePicker
    ago: 11h
    files:
      src/index.ts: |
        export { Button } from "./Button";
        export { DatePicker } from "./DatePicker";
      src/DatePicker.tsx: |
        import { useState } from "react";
        import { Button } from "./Button";
        import { addMonths, daysOf, formatDay } from "./calendar";

        interface Props {
          value?: string;
          onChange: (day: string) => void;
        }

        export function DatePicker({ value, onChange }: Props) {
          const [month, setMonth] = useState(() => new Date());
          const turn = (count: number) => () => setMonth(addMonths(month, count));

          return (
            <div className="date-picker">
              <h2>{month.toLocaleDateString(undefined, { month: "long", year: "numeric" })}</h2>
              <Button onClick={turn(-1)}>‹</Button>
              <Button onClick={turn(1)}>›</Button>
              {daysOf(month).map((date) => {
                const day = formatDay(date);
                return (
                  <Button key={day} aria-pressed={day === value} onClick={() => onChange(day)}>
                    {date.getDate()}
                  </Button>
                );
              })}
            </div>
          );
        }

reviews:
  - by: copilot-pull-request-reviewer
    ago: 10h
    body: |
      ## Pull request overview

      Adds a `DatePicker` component and the calendar helpers behind it.

      ### Reviewed changes

      Copilot reviewed 3 out of 3 changed files in this pull request and generated 1 comment.
    threads:
      - path: src/calendar.ts
        text: toISOString
        body: The picker returns the previous day east of Greenwich. `toISOString` converts local midnight to UTC, so build the string from `getFullYear`, `getMonth` and `getDate` instead.
  - by: reviewer-a
    ago: 40m
    state: changes_requested
    body: |
      Mostly good. Before merge:

      1. Show the names of the weekdays above the grid.
      2. Add a test for a month that starts on a Sunday.
      3. Why does it open on this month when a day is chosen already?
    threads:
      - path: src/DatePicker.tsx
        text: |
          <Button onClick={turn(-1)}>‹</Button>
                <Button onClick={turn(1)}>›</Button>
        body: |
          Give the arrows names for screen readers. At the moment they are read out as quotation marks.

          ```suggestion
                <Button aria-label="Previous month" onClick={turn(-1)}>‹</Button>
                <Button aria-label="Next month" onClick={turn(1)}>›</Button>
          ```
