// Light or dark: as the system says, until the user chooses.

import { onClick } from "./dom";

const KEY = "schrodie.theme";

export function startTheme(): void {
  const { style } = document.documentElement;
  try {
    const chosen = localStorage.getItem(KEY);
    if (chosen === "light" || chosen === "dark") style.colorScheme = chosen;
  } catch {
    // Without storage, the system decides.
  }
  onClick("theme", () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    try {
      localStorage.setItem(KEY, style.colorScheme);
    } catch {
      // The choice lasts until a reload.
    }
  });
}
