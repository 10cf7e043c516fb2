// The list of cases. The address alone says what it shows: #cases?test=NAME&verdict=fail&q=WORDS.

const pageSize = 20;

// A filter has one spelling, however its address was encoded.
const filtersOf = (query) => Array.from(new URLSearchParams(query), (pair) => new URLSearchParams([pair]).toString());
const sameFilters = (a, b) => a.length === b.length && a.every((filter) => b.includes(filter));

function viewOf(hash) {
  const query = new URLSearchParams(hash.startsWith("#cases?") ? hash.slice("#cases?".length) : "");
  const [search, sort] = [query.get("q") ?? "", query.get("sort") ?? ""];
  query.delete("q");
  query.delete("sort");
  return { filters: [...new Set(filtersOf(query))], search, sort };
}

function addressOf({ filters, search, sort }) {
  const settings = filtersOf(Object.entries({ q: search, sort }).filter(([, value]) => value));
  const query = [...filters, ...settings].join("&");
  return query ? `#cases?${query}` : "#cases";
}

// Rows and fixed cases are no test's failures, so a filter shows them only if it asks for them. quota.go has the same rule.
function takes(filters, one) {
  if (filters.length === 0) return !("repeat" in one.element.dataset);
  one.facets ??= new Set(filtersOf(one.element.dataset.facets));
  const { facets } = one;
  const unasked = ["rows=unperturbed", "verdict=fixed"].some((aside) => facets.has(aside) && !filters.includes(aside));
  return !unasked && filters.every((filter) => facets.has(filter));
}

function addPlayers(item) {
  for (const label of item.querySelectorAll("[data-clip]")) {
    const player = document.importNode(byId("clips").content.children[label.dataset.clip - 1]);
    player.ariaLabel = label.textContent;
    label.append(player);
  }
}

function dressed(element, patterns) {
  const item = element.cloneNode(true);
  for (const text of item.querySelectorAll(".text")) {
    for (const pattern of patterns) markFound(text, pattern);
    fold(text);
    isolateEscapes(text);
  }
  for (const details of item.querySelectorAll("details:has(.found)"))
    details.open = !item.querySelector(".found:not(details *)");
  addPlayers(item);
  return item;
}

function chip(text, name, viewWithout) {
  const remove = create("a", { href: addressOf(viewWithout), ariaLabel: `Remove the filter ${name} ${text}` }, "×");
  return create("li", {}, create("span", { className: "faint" }, name), create("bdi", {}, text), remove);
}

function drawFilters(view) {
  if (byId("search").value !== view.search) byId("search").value = view.search;
  if (byId("sort")) byId("sort").value = view.sort;
  for (const menu of document.querySelectorAll(".menu")) {
    menu.selectedIndex = Math.max(
      0,
      Array.from(menu.options).findIndex((option) => view.filters.includes(filtersOf(option.value)[0])),
    );
  }
  const chips = view.filters.map((filter) => {
    const [[name, value]] = new URLSearchParams(filter);
    return chip(value, name.replace(/^by\./, ""), {
      ...view,
      filters: view.filters.filter((other) => other !== filter),
    });
  });
  if (view.search) chips.push(chip(view.search, "text", { ...view, search: "" }));
  byId("chips").replaceChildren(...chips);
  byId("clear").hidden = chips.length === 0;
}

class CaseList {
  constructor(list) {
    this.list = list;
    this.cases = Array.from(list.children, (element) => ({ element }));
    this.totals = Object.entries(JSON.parse(list.dataset.totals)).map(([query, total]) => ({
      filters: filtersOf(query),
      total,
    }));
  }

  matching(view, patterns) {
    const has = (one, pattern) => {
      one.text ??= [
        one.element.dataset.id,
        ...Array.from(one.element.querySelectorAll(".text"), (text) => joined(textNodes(text))),
      ].join("\0");
      return one.text.search(pattern) >= 0;
    };
    const found = this.cases.filter(
      (one) => takes(view.filters, one) && patterns.every((pattern) => has(one, pattern)),
    );
    const errors = (one) => Number(one.element.dataset.errors ?? 0);
    return view.sort === "row" ? found : found.sort((a, b) => errors(b) - errors(a));
  }

  draw() {
    const view = viewOf(location.hash);
    const noun = this.list.dataset.noun;
    this.patterns = searchPatterns(view.search);
    this.found = this.matching(view, this.patterns);
    const total = this.totals.find(({ filters }) => !view.search && sameFilters(filters, view.filters))?.total;
    const lacking = total > this.found.length ? ` here, of the run's ${total.toLocaleString("en")}` : "";
    byId("matches").value = counted(this.found.length, noun) + lacking;
    drawFilters(view);
    this.list.replaceChildren();
    this.list.hidden = this.found.length === 0;
    this.extend(history.state?.shown ?? pageSize);
  }

  extend(shown) {
    const added = this.found.slice(this.list.children.length, shown).map((one) => dressed(one.element, this.patterns));
    this.list.append(...added);
    byId("end").hidden = this.found.length <= shown;
    byId("shown").textContent =
      `The first ${shown.toLocaleString("en")} of ${counted(this.found.length, this.list.dataset.noun)} are shown.`;
    return added;
  }

  go(address, { replace = false } = {}) {
    history[replace || address === location.hash ? "replaceState" : "pushState"]({}, "", address);
    this.draw();
  }

  // An address that is new to the history was typed or followed from elsewhere. On Back, the browser keeps the place.
  arrive() {
    this.draw();
    if (!history.state && location.hash.startsWith("#cases")) byId("cases").scrollIntoView();
    history.replaceState(history.state ?? {}, "");
  }
}

function setUpList(list) {
  const cases = new CaseList(list);
  const change = (part, options) => cases.go(addressOf({ ...viewOf(location.hash), ...part }), options);
  const search = byId("search");
  // One search is one step of the history, however many keys it took.
  search.addEventListener("input", () =>
    change({ search: search.value }, { replace: viewOf(location.hash).search !== "" }),
  );
  byId("sort")?.addEventListener("input", (event) => change({ sort: event.target.value }));
  for (const menu of document.querySelectorAll(".menu")) {
    const own = Array.from(menu.options, (option) => filtersOf(option.value)[0]);
    menu.addEventListener("input", () => {
      change({
        filters: [...viewOf(location.hash).filters.filter((filter) => !own.includes(filter)), ...filtersOf(menu.value)],
      });
    });
  }
  byId("more").addEventListener("click", () => {
    history.replaceState({ shown: list.children.length + 5 * pageSize }, "");
    const [first] = cases.extend(history.state.shown);
    first.tabIndex = -1;
    first.focus();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#cases"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    cases.go(link.getAttribute("href"));
    byId("cases").scrollIntoView();
    byId("cases").focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape" && !byId("clear").hidden) {
      cases.go("#cases");
    }
  });
  // The event does not bubble, hence the capture.
  list.addEventListener(
    "play",
    (event) => {
      for (const player of list.querySelectorAll("audio")) if (player !== event.target) player.pause();
    },
    true,
  );
  addEventListener("popstate", () => cases.arrive());
  byId("cases").tabIndex = -1;
  byId("filters").hidden = byId("chosen").hidden = false;
  list.classList.add("live");
  cases.arrive();
}

if (byId("list")) setUpList(byId("list"));
