// A worker's timer keeps its rate in a tab that is not on top, where the page's own fires once a second.
setInterval(() => postMessage(null), 1000 / 30);
