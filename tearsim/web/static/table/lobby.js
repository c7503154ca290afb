// Before the deal: friends take their seats. Also what a device without a seat sees of a game in progress.
import { html } from "../common/page.js";
import { button, counted, fill } from "../common/parts.js";
import { shelves } from "./choices.js";
import { primary, select, setHeading } from "./controls.js";
import { becomeHost, complain, link, move } from "./link.js";
import { examples } from "./rules.js";
import { recall, remember } from "./store.js";

export class Lobby {
  sheet;
  #name = html("input", { "aria-label": "Your name", placeholder: "Your name", maxlength: shelves.name_length, value: recall("name", ""), enterkeyhint: "go" });
  #joinButton = html("button", {}, "Join");
  #form = html("form", { class: "picker", onsubmit: (event) => this.#join(event) }, this.#name, this.#joinButton);
  #seats = html("div", { class: "stack" });
  #action = html("div", { class: "row actions" });
  #invite = html("section", { class: "panel invite stack" });

  constructor(root, sheet) {
    this.sheet = sheet;
    const lesson = html("p", {}, "Tear out scraps that show exactly what a card asks for.");
    const main = html("section", { class: "hero torn" }, html("h1", {}, "Take a seat"), lesson, examples(sheet), this.#form, this.#seats, this.#action);
    root.replaceChildren(html("div", { class: "home lobby" }, main, this.#invite));
    setHeading();
    this.#showInvite(shelves.invites.find(({ url }) => url === `${location.origin}/`) ?? shelves.invites[0]);
    this.update();
    (link.view.host ? this.#action.querySelector("button") : this.#name).focus({ preventScroll: true });
  }

  update() {
    const { table, host } = link.view;
    const isSeated = table.seats.some((seat) => seat.mine);
    this.#name.placeholder = isSeated ? "Another player on this device" : "Your name";
    this.#joinButton.textContent = isSeated ? "Add" : "Join";
    this.#joinButton.className = isSeated ? "" : "primary";
    if (isSeated && table.seats.some((seat) => seat.mine && seat.name === this.#name.value)) this.#name.value = "";
    const chip = ({ name, mine }) => {
      const leave = button("×", () => move("leave", { name }), { key: name, class: "quiet", "aria-label": `Remove ${name}` });
      return html("li", { class: mine ? "mine" : "" }, html("bdi", {}, name), (host || mine) && leave);
    };
    fill(this.#seats, [html("h3", {}, counted(table.seats.length, "player")), html("ul", { class: "chips" }, table.seats.map(chip))], "seats");
    const deal = primary("Deal the cards", () => move("deal"), { disabled: !table.seats.length });
    fill(this.#action, host ? deal : isSeated && html("p", { role: "status" }, "You’re in. The host will deal once everyone is here."), "action");
  }

  async #join(event) {
    event.preventDefault();
    const name = this.#name.value.trim();
    const isFirst = !link.view.table.seats.some((seat) => seat.mine);
    if (!name) return this.#name.focus();
    if (!(await move("join", { name }))) return;
    if (isFirst) remember("name", name);
    this.#name.value = "";
    this.#name.blur();
  }

  #showInvite(invite) {
    this.#invite.hidden = !invite;
    if (!invite) return;
    const others = shelves.invites.map((other) => [other, other.url]);
    fill(this.#invite, [
      html("h2", {}, "Friends join here"),
      html("img", { src: invite.qr, alt: `QR code for ${invite.url}` }),
      html("a", { href: invite.url }, invite.url),
      html("p", { class: "faint" }, "They need to be on the same network."),
      others.length > 1 && select("If that doesn’t open, try", others, invite, (other) => this.#showInvite(other)),
    ]);
  }
}

/** For a device that has no seat in a game that has begun. */
export function onlookerNote() {
  const takeOver = () => becomeHost().catch(complain);
  return link.view.may_host && !link.view.host
    ? [html("p", {}, "This game was started in another browser."), button("Play it here", takeOver)]
    : html("p", {}, "You have no seat in this game, but you can see everyone’s pieces after each round.");
}
