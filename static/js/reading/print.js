// Paper has no folds, so they are all opened.
for (const fold of document.querySelectorAll(".sheet details")) fold.open = true;
