"use strict";

const byId = (id) => document.getElementById(id);

function setUpTheme() {
  const root = document.documentElement;
  byId("theme").hidden = false;
  byId("theme").addEventListener("click", () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  });
}

// A recording is embedded once, however many cases have it.
function shareAudio() {
  for (const player of document.querySelectorAll("audio:not([src])")) {
    player.src = document.querySelector(`audio[src][data-clip="${player.dataset.clip}"]`).src;
  }
}

function setUpCases() {
  const pageSize = 20;
  const cases = Array.from(byId("list").children, (element) => ({ element, text: element.textContent.toLowerCase() }));
  const [search, test, kind] = ["search", "test", "kind"].map(byId);
  let limit = pageSize;

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const matching = [];
    for (const { element, text } of cases) {
      const matches = (!test.value || element.dataset.test === test.value) &&
        (!kind.value || element.classList.contains(kind.value)) &&
        words.every((word) => text.includes(word));
      if (matches) matching.push(element);
      element.hidden = !matches || matching.length > limit;
    }
    const count = matching.length;
    byId("matches").value = `${count.toLocaleString("en")} ${byId("list").dataset.noun ?? "case"}${count === 1 ? "" : "s"}`;
    byId("list").hidden = count === 0;
    byId("more").hidden = count <= limit;
    return matching;
  }

  function restart() {
    limit = pageSize;
    draw();
  }

  byId("filters").hidden = false;
  byId("filters").addEventListener("input", restart);
  byId("more").addEventListener("click", () => {
    const firstNew = limit;
    limit += 5 * pageSize;
    const next = draw()[firstNew];
    next.tabIndex = -1;
    next.focus();
  });
  for (const link of document.querySelectorAll("a[data-test]")) {
    link.addEventListener("click", () => {
      [test.value, search.value, kind.value] = [link.dataset.test, link.dataset.search ?? "", ""];
      restart();
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      search.value = test.value = kind.value = "";
      restart();
    }
  });
  draw();
  byId("list").classList.add("live");
}

setUpTheme();
shareAudio();
if (byId("list")) setUpCases();
