"use strict";

// Names and details come from applications, so they enter the page only as text nodes.

const COLORS = ["#5aa9f0", "#e0b057", "#63c98f", "#c792ea", "#f28fad", "#56d4d4", "#f0935a", "#b5cc5a"];
const colorByNode = new Map();
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const byId = (id) => document.getElementById(id);
const count = (number) => compact.format(Math.round(number));
const sum = (items, figure) => items.reduce((total, item) => total + (figure(item) ?? 0), 0);

/** A class's name without its package. */
const brief = (type) => type.slice(type.lastIndexOf(".") + 1).replaceAll("$", ".");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Gives an element a node's color, which that node keeps while the page is open. */
function tinted(target, node) {
  if (!colorByNode.has(node)) {
    colorByNode.set(node, COLORS[colorByNode.size % COLORS.length]);
  }
  target.style.setProperty("--node", colorByNode.get(node));
  return target;
}

function titled(target, title) {
  target.title = title;
  return target;
}

