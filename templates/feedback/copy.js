// The buttons stay hidden where a course site strips this script.
for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    // Unlike the clipboard's own API, this also works in a course site's frame and over plain HTTP.
    getSelection().selectAllChildren(button.closest(".try").querySelector(".snippet"));
    button.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
  });
}
