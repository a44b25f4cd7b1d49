// Preact, without a compiler. It puts every string into the page as text, so names and
// exceptions from an application cannot become markup.

export const { h, render } = preact;
export const { useEffect, useLayoutEffect, useRef, useState } = preactHooks;

const isAttributes = (value) => value?.constructor === Object;

/** A function for each element: `tags.a({ href }, "text")`. The attributes may be left out. */
export const tags = new Proxy(
  {},
  {
    get: (_, name) => (...parts) => (isAttributes(parts[0]) ? h(name, ...parts) : h(name, null, ...parts)),
  },
);

/** A value that components share. `use` draws a component again when it changes. */
export function shared(value) {
  const users = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      users.forEach((draw) => draw({}));
    },
    use() {
      const [, draw] = useState();
      useLayoutEffect(() => {
        users.add(draw);
        return () => users.delete(draw);
      }, []);
      return value;
    },
  };
}
