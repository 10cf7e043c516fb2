"use strict";

const byId = (id) => document.getElementById(id);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  // Words in italics are jostle's own, and no part of the text.
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest("i")) nodes.push(walker.currentNode);
  return nodes;
}

const joined = (nodes) => nodes.map((node) => node.data).join("");

function setUpTheme() {
  const root = document.documentElement;
  byId("theme").hidden = false;
  byId("theme").addEventListener("click", () => {
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  });
}

setUpTheme();
