// The tear tool as a table sets it up: under its settings, with the meter running and a word when a tear can't be made.
import { TearTool } from "../draw/tearing.js";
import { toast } from "../page.js";

const EMPTY = 0.5;

/** `used()` is the millimetres torn so far. `onTear` gets each stroke and its length; `onDraw` as for TearTool. */
export function pen(desk, { from_edge: fromEdge, meter }, { used, onTear, onDraw = () => {} }) {
  const allowance = () => (meter === null ? Infinity : meter - used());
  let drawn = 0;
  const tool = new TearTool(desk.board, {
    fromEdge: () => fromEdge,
    allowance,
    onMisstart: () => toast("Real paper: start at an edge or an earlier tear."),
    onTear: (tear) => (allowance() < EMPTY ? toast("The meter is empty: no more tearing this round.") : onTear(tear, drawn)),
    onDraw(getTear, length) {
      drawn = length;
      desk.showMeter(used() + length, meter);
      onDraw(getTear);
    },
  });
  return tool;
}

/** A tear's points in front coordinates, as the board wants its pending lines. */
export const frontLine = (board, { side, points }) => (side === "back" ? points.map((point) => board.mirror(point)) : points);
