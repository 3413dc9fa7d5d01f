// Parts of a page that take longer to work out follow it.

async function load(box) {
  const address = box.dataset.fragment;
  if (!address || box.closest("details:not([open])")) return;
  delete box.dataset.fragment;
  const response = await fetch(address).catch(() => null);
  if (response?.ok) box.innerHTML = await response.text();
  else box.querySelector(".waiting").textContent = "This part could not be loaded. Reload the page to try again.";
  box.ariaBusy = null;
  loadAll();
}

const loadAll = () => document.querySelectorAll("[data-fragment]").forEach(load);
addEventListener("toggle", loadAll, true);
loadAll();
