import { Store } from "./store";

const key = "tundish.token";

/** Without a token, `reason` says why the last one was dropped. */
export const session = new Store({ token: localStorage.getItem(key) ?? "", reason: "" });

export function signIn(token: string): void {
  // A browser throws on a header that is not ASCII, which would look like a network failure.
  if (!/^[!-~]+$/.test(token)) {
    signOut("That is not a token: a token is one word of letters and digits.");
    return;
  }
  localStorage.setItem(key, token);
  session.set({ token, reason: "" });
}

export function signOut(reason = ""): void {
  localStorage.removeItem(key);
  session.set({ token: "", reason });
}

function takeTokenFromLink(): void {
  if (!location.hash.startsWith("#token=")) return;
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  history.replaceState(null, "", location.pathname);
  signIn(token);
}

/** Signs in from the link that `tundish up` prints, and follows other tabs in and out. */
export function watchSession(): void {
  takeTokenFromLink();
  addEventListener("hashchange", takeTokenFromLink);
  addEventListener("storage", (event) => {
    if (event.key === key) session.set({ token: event.newValue ?? "", reason: "" });
  });
}
