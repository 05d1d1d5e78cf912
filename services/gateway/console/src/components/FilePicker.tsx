import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { type Query, useQuery } from "../api/hooks";
import { choicesIn, type Preview, preview, type Upload } from "../api/http";
import { count, counted, size } from "../format";
import { plainOptions, SelectField } from "./Fields";
import { Loaded } from "./Notice";
import { Scroller } from "./Scroller";

const encodings: [string, string][] = [
  ["", "UTF-8, or as the file says"],
  ["windows-1252", "Western European (Windows-1252)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["gb18030", "Simplified Chinese (GB18030)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["windows-949", "Korean (Windows-949)"],
  ["utf-16le", "UTF-16"],
];

const delimiters: [string, string][] = [
  ["", "Told from the rows"],
  [",", "Comma"],
  [";", "Semicolon"],
  ["tab", "Tab"],
  ["|", "Vertical bar"],
];

const shownColumns = 30;

export interface PickedFile {
  upload?: Upload;
  /** Changes with the file and with the way to decode it. */
  version: number;
  preview: Query<Preview | undefined>;
  /** The upload, once the preview has shown that it can be read. */
  readable?: Upload;
  set: (upload: Upload | undefined) => void;
}

export function usePickedFile(): PickedFile {
  const [{ upload, version }, setState] = useState<{ upload?: Upload; version: number }>({ version: 0 });
  const query = useQuery([version], async (signal) => upload && preview(upload, signal), { constant: true });
  return {
    upload,
    version,
    preview: query,
    readable: query.data && upload,
    set: (next) => setState({ upload: next, version: version + 1 }),
  };
}

interface BoxProps {
  label: string;
  /** Shown while there is no file. */
  hint: string;
  file: File | undefined;
  onChange: (file: File | undefined) => void;
}

/** Chooses a file of any kind. */
export function FileBox({ label, hint, file, onChange }: BoxProps): JSX.Element {
  const id = useId();
  return (
    <div class="drop">
      <label for={id}>
        <strong>{label}</strong>
        <span class="muted">{file ? `${file.name}, ${size(file.size)}` : hint}</span>
      </label>
      <input
        id={id}
        type="file"
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.[0]) onChange(currentTarget.files[0]);
          // So that the same file, once corrected, can be chosen again.
          currentTarget.value = "";
        }}
      />
      {file && (
        <button type="button" onClick={() => onChange(undefined)}>
          Remove
        </button>
      )}
    </div>
  );
}

export const uploadOf = (file: File | undefined): Upload | undefined =>
  file && { file, encoding: "", delimiter: "", sheet: "" };

/** Chooses a table file, and shows how it is read. */
export function FilePicker({ label, picked }: { label: string; picked: PickedFile }): JSX.Element {
  return (
    <div class="stack">
      <FileBox
        label={label}
        hint="Choose or drop a CSV, TSV, Excel or Parquet file"
        file={picked.upload?.file}
        onChange={(file) => picked.set(uploadOf(file))}
      />
      <FilePreview picked={picked} />
    </div>
  );
}

/** The options that decode a table file, and its first rows as they were decoded. */
export function FilePreview({ picked }: { picked: PickedFile }): JSX.Element | null {
  const { upload } = picked;
  if (!upload) return null;
  return (
    <div class="stack">
      <DecodingOptions key={upload.file} upload={upload} picked={picked} />
      <Loaded query={picked.preview}>{(rows) => rows && <PreviewTable preview={rows} />}</Loaded>
    </div>
  );
}

function DecodingOptions({ upload, picked }: { upload: Upload; picked: PickedFile }): JSX.Element | null {
  const [sheets, setSheets] = useState<string[]>([]);
  const change = (options: Partial<Upload>): void => picked.set({ ...upload, ...options });
  // A workbook with several sheets is refused with a list of them.
  const listed = picked.preview.error?.message.includes("sheet") ? choicesIn(picked.preview.error) : [];
  const names = sheets.length > 0 ? sheets : listed;
  if (names.length > 0) {
    return (
      <div class="row">
        <SelectField
          label="Sheet"
          value={upload.sheet}
          options={[["", "Choose one"], ...plainOptions(names)]}
          onChange={(sheet) => {
            setSheets(names);
            change({ sheet });
          }}
        />
      </div>
    );
  }
  if (/\.(xls[xm]?|parquet)$/i.test(upload.file.name) && !picked.preview.error && !upload.encoding)
    return null;
  return (
    <div class="row">
      <SelectField
        label="Encoding"
        value={upload.encoding}
        options={encodings}
        onChange={(encoding) => change({ encoding })}
      />
      <SelectField
        label="Delimiter"
        value={upload.delimiter}
        options={delimiters}
        onChange={(delimiter) => change({ delimiter })}
      />
    </div>
  );
}

function PreviewTable({
  preview: { rows, columns, headerRow, totalRows },
}: {
  preview: Preview;
}): JSX.Element {
  const width = rows[0]?.cells.length ?? 0;
  return (
    <Scroller kind="preview">
      <table aria-label="Preview">
        <caption>
          {totalRows > rows.length && `The first ${rows.length} of `}
          {counted(totalRows, "row")}
          {width > shownColumns && `, and the first ${shownColumns} of ${count(width)} columns`}
        </caption>
        <tbody>
          {headerRow === undefined && (
            <tr>
              <td />
              {columns.slice(0, shownColumns).map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          )}
          {rows.map(({ sourceRow, cells }) => (
            <tr>
              <th scope="row" class="number">
                {sourceRow}
              </th>
              {cells.slice(0, shownColumns).map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
