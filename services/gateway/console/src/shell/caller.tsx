import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Caller } from "../api/messages";
import { Notice } from "../components/Notice";

export const CallerContext = createContext<Caller | undefined>(undefined);

/** Only spares a reader the controls that would fail: the services decide. */
export const useCanEdit = (): boolean => useContext(CallerContext)?.role !== "ROLE_READER";

export function ReaderNotice({ doing }: { doing: string }): JSX.Element | null {
  return useCanEdit() ? null : <Notice>Your token can only read. {doing} needs an editor's token.</Notice>;
}
