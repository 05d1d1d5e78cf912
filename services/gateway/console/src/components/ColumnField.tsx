import type { JSX } from "preact";
import { type FieldProps, plainOptions, SelectField } from "./Fields";
import type { PickedFile } from "./FilePicker";

interface Props extends FieldProps<string> {
  file: PickedFile;
  /** The text for no column. */
  none: string;
}

export const columnsOf = (file: PickedFile): string[] => file.preview.data?.columns.filter(Boolean) ?? [];

/** `name` if the file has that column, so that a choice does not outlive its file. */
export const columnIn = (file: PickedFile, name: string): string =>
  columnsOf(file).includes(name) ? name : "";

/** Chooses one of a file's columns. */
export function ColumnField({ file, none, ...field }: Props): JSX.Element {
  return <SelectField {...field} options={[["", none], ...plainOptions(columnsOf(file))]} />;
}
