// Runs before the page is drawn, so that it does not flash in the other theme.
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
