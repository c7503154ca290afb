// A game in progress: the desk, with either the round being torn or the scores.
import { Desk } from "./desk.js";
import { link } from "./link.js";
import { Review } from "./review.js";
import { Round } from "./round.js";

export class Game {
  sheet;
  #desk;
  #stage = null;
  #stageName = "";

  constructor(root, sheet) {
    this.sheet = sheet;
    this.#desk = new Desk(root);
    this.#desk.board.setSheet(sheet);
    this.update();
  }

  close() {
    this.#stage.close();
    this.#desk.close();
  }

  update() {
    const { phase, round, seats } = link.view.table;
    const name = `${phase} ${round} ${seats.filter((seat) => seat.mine).length}`;
    const desk = this.#desk;
    if (name !== this.#stageName) {
      this.#stageName = name;
      this.#stage?.close();
      desk.board.setSide("front");
      desk.board.setLight(false);
      desk.board.showAttached = phase === "tearing";
      desk.board.fit();
      desk.say("");
      this.#stage = new (phase === "tearing" ? Round : Review)(desk);
    }
    this.#stage.update();
    desk.offerFocus();
  }
}
