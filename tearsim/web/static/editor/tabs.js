// The tabs of the tool panel.
import { html } from "../common/page.js";
import { button } from "../common/button.js";
import { sign } from "./controls.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/** `tabs` maps each of `desk.tab`'s values to [label, content, sign]. */
export function tabbed(desk, tabs) {
  const names = Object.keys(tabs);
  const heads = names.map((name) => button([sign(tabs[name][2]), tabs[name][0]], () => desk.set("tab", name), { role: "tab" }));
  const bodies = names.map((name) => html("div", { role: "tabpanel", "aria-label": tabs[name][0] }, tabs[name][1]));
  const onkeydown = ({ key }) => {
    if (!ARROWS[key]) return;
    const next = heads.at((names.indexOf(desk.tab) + ARROWS[key]) % names.length);
    next.focus();
    next.click();
  };
  desk.on("tab", () =>
    names.forEach((name, n) => {
      heads[n].ariaSelected = name === desk.tab;
      bodies[n].hidden = name !== desk.tab;
    }),
  );
  return [html("div", { role: "tablist", onkeydown }, heads), ...bodies];
}
