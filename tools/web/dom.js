export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Return the text that a script carries. A page that is opened from a file can load nothing else. */
export async function carriedBy(src) {
  const script = document.head.appendChild(make("script", { src }));
  try {
    await new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
    const text = atob(script.carried);
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
    ).text();
  } finally {
    script.remove();
  }
}
