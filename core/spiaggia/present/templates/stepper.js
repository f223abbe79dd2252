// Steps through the sample game. Cards are copied from the deck on the page, and names are only ever set as text.
(() => {
  const byId = (id) => document.getElementById(id);
  const game = JSON.parse(byId("story").textContent);
  const steps = game.rounds.flatMap((round, index) => round.map((step) => ({ ...step, round: index + 1 })));
  const cards = document.querySelectorAll("#deck .card");
  const position = byId("position");

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const cardName = (card) => cards[card].querySelector(".centre").textContent;

  function slot({ card, attached }, index, step) {
    const face = card === null ? element("div", "card empty") : cards[card].cloneNode(true);
    face.querySelectorAll(".corner").forEach((corner, number) => {
      if (attached[number] === null || attached[number] < 0) return;
      corner.classList.add("covered");
      corner.classList.toggle("latest", step.slot === index + 1 && step.corner === number + 1);
      corner.title = `Covered by ${cardName(attached[number])}`;
    });
    return element("div", "", element("div", "note", `Slot ${index + 1}`), face);
  }

  function row(label, held) {
    const chips = held.map((card) => element("span", "chip", cardName(card)));
    return element("p", "", `${label}: `, ...(chips.length ? chips : ["empty"]));
  }

  function seat(bot, index, step) {
    const moving = !step.scored && step.mover === index + 1;
    const name = element("b", "", `${moving ? "▸ " : ""}Seat ${index + 1}`);
    return element(
      "div",
      moving ? "seat moving" : "seat",
      element("p", "", name, `, ${bot}. Total: ${step.totals[index]}`),
      row("Hand", step.hands[index]),
      row("Pile", step.piles[index]),
      ...(step.scored ? [element("p", "", `This round: ${step.scored[index]}`)] : []),
    );
  }

  function show(wanted) {
    const at = Math.min(Math.max(wanted, 0), steps.length - 1);
    const step = steps[at];
    position.value = at;
    byId("back").disabled = at === 0;
    byId("next").disabled = byId("next-round").disabled = at === steps.length - 1;
    byId("place").textContent =
      `Step ${at + 1} of ${steps.length}. Round ${step.round}, turn ${step.turn}. Cards in the deck: ${step.deck_left}.`;
    byId("event").textContent = step.text;
    byId("slots").replaceChildren(...step.table.map((one, index) => slot(one, index, step)));
    byId("seats").replaceChildren(...game.bots.map((bot, index) => seat(bot, index, step)));
  }

  const now = () => position.valueAsNumber;
  position.max = steps.length - 1;
  position.addEventListener("input", () => show(now()));
  byId("back").addEventListener("click", () => show(now() - 1));
  byId("next").addEventListener("click", () => show(now() + 1));
  byId("next-round").addEventListener("click", () => show(steps.findIndex((step, at) => at > now() && step.scored)));
  byId("stepper").hidden = false;
  show(0);
})();
