// The manual, beside the editor. The build makes its pages, and each is loaded when it is first asked for.

import { byId, onClick, reporting } from "./dom";
import { download } from "./toolchain";

let shown = "";
let latestRequest = 0;

/** `anchor` names a heading, or the start of one, such as the code of an error. */
export async function showManual(page: string, anchor = ""): Promise<void> {
  const article = byId("page");
  const request = ++latestRequest;
  if (page !== shown) {
    const html = await (await download(`manual-${page}.html`)).text();
    if (request !== latestRequest) return;
    // The only markup that the page takes in, and it is our own.
    article.innerHTML = html;
    shown = page;
  }
  byId("manual").hidden = false;
  byId("open-manual").ariaExpanded = "true";
  for (const tab of byId("chapters").querySelectorAll("button")) tab.ariaCurrent = String(tab.dataset.page === page);
  const id = CSS.escape(`manual-${anchor}`);
  const heading = article.querySelector<HTMLElement>(`#${id}`) ?? (anchor ? article.querySelector<HTMLElement>(`[id^=${id}]`) : null);
  article.scrollTop = heading?.offsetTop ?? 0;
  article.focus({ preventScroll: true });
  byId("manual").scrollIntoView({ block: "nearest" });
}

function hideManual(): void {
  byId("manual").hidden = true;
  byId("open-manual").ariaExpanded = "false";
  byId("open-manual").focus();
}

export function startManual(): void {
  onClick("open-manual", () => (byId("manual").hidden ? showManual(shown || "guide") : hideManual()));
  onClick("close-manual", hideManual);
  byId("manual").onclick = (event) => {
    const { page, anchor } = (event.target as Element).closest<HTMLElement>("[data-page]")?.dataset ?? {};
    if (!page) return;
    event.preventDefault();
    void reporting(() => showManual(page, anchor))();
  };
}
