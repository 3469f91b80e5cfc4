// Reload the dashboard when a mark changes, but not while it is hidden, typed in or selected from.
{
  const shown = document.querySelector(".bar-top").dataset.everything;
  const folds = [...document.querySelectorAll("details")];
  const nameOf = (fold) => fold.querySelector("summary").textContent;
  const wereOpen = JSON.parse(sessionStorage.openFolds ?? "null");
  sessionStorage.removeItem("openFolds");
  if (wereOpen) for (const fold of folds) fold.open = wereOpen.includes(nameOf(fold));

  // Markers wait while the server draws a large class's dashboard, so that is done seldom.
  const [{ requestStart, responseStart }] = performance.getEntriesByType("navigation");
  const pause = Math.max(2000, 20 * (responseStart - requestStart));

  setInterval(async () => {
    if (document.hidden || document.activeElement.matches("input") || String(getSelection())) return;
    const status = await fetch("status").then((response) => response.json()).catch(() => null);
    if (!status || status.everything === shown) return;
    sessionStorage.openFolds = JSON.stringify(folds.filter((fold) => fold.open).map(nameOf));
    location.reload();
  }, pause);
}
