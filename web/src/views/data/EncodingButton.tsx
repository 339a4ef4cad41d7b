import { useState } from "preact/hooks";
import { Dialog } from "../../components/Dialog";
import { SelectField } from "../../components/fields";
import { t } from "../../i18n/messages";
import { errorMessage } from "../../rpc/task";
import { rejectedFile } from "../../state/files";
import { getEncodingOptions } from "./encodings";

const ENCODING_ERROR_CODES = ["tables.unknown_encoding", "tables.wrong_encoding"];

/** Shown with an encoding error. Prompts for the encoding and reopens the file. */
export function EncodingButton() {
  const [encoding, setEncoding] = useState<string | null>(null);
  const rejected = rejectedFile.value;
  if (!rejected || !ENCODING_ERROR_CODES.includes(errorMessage.value?.code ?? "")) return null;
  return (
    <>
      <button type="button" class="small encoding-button" onClick={() => setEncoding("gb18030")}>
        {t("sheet.set_encoding")}
      </button>
      {encoding && (
        <Dialog
          title={t("sheet.which_encoding", { name: rejected.file.name })}
          onClose={() => setEncoding(null)}
        >
          <SelectField
            label={t("sheet.encoding")}
            value={encoding}
            options={getEncodingOptions()}
            onChange={setEncoding}
          />
          <button
            type="button"
            class="primary"
            onClick={() => {
              setEncoding(null);
              void rejected.retry({ encoding });
            }}
          >
            {t("sheet.open")}
          </button>
        </Dialog>
      )}
    </>
  );
}
