import { Store, useStore } from "../api/store";

// The width at which the style sheets go to one column.
const query = matchMedia("(max-width: 1000px)");
const narrow = new Store(query.matches);
query.addEventListener("change", () => narrow.set(query.matches));

export const useNarrowScreen = (): boolean => useStore(narrow);
