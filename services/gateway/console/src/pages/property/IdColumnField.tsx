import type { JSX } from "preact";
import { type FieldProps, plainOptions, SelectField } from "../../components/Fields";
import type { PickedFile } from "../../components/FilePicker";

interface Props extends Omit<FieldProps<string>, "label"> {
  file: PickedFile;
  /** The text for no column. */
  none: string;
}

/** `name` if the file has that column, so that a choice does not outlive its file. */
export const columnIn = (file: PickedFile, name: string): string =>
  file.preview.data?.columns.includes(name) ? name : "";

export function IdColumnField({ file, none, ...field }: Props): JSX.Element {
  const names = file.preview.data?.columns.filter(Boolean) ?? [];
  return <SelectField {...field} label="Column of coil ids" options={[["", none], ...plainOptions(names)]} />;
}
