import { useState } from "preact/hooks";
import { Dialog } from "../../components/Dialog";
import { Icon } from "../../components/Icon";
import { t } from "../../i18n/messages";
import { createPastedFile } from "../../state/files";

/** A box to paste cells into, for devices without Ctrl+V. */
export function PasteButton({ onFile }: { onFile(file: File): void }) {
  const [text, setText] = useState<string | null>(null);
  function submitText(cells: string): void {
    setText(null);
    onFile(createPastedFile(cells));
  }
  return (
    <>
      <button type="button" onClick={() => setText("")}>
        <Icon path="M7 4.5H4.5v13h11v-13H13M7 2.5h6V6H7Z" />
        {t("sheet.paste")}
      </button>
      {text !== null && (
        <Dialog title={t("sheet.paste")} onClose={() => setText(null)}>
          <label for="pasted-cells">{t("sheet.paste_help")}</label>
          <textarea
            id="pasted-cells"
            class="paste-box"
            rows={8}
            wrap="off"
            spellcheck={false}
            autofocus
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="button" class="primary" disabled={!text.trim()} onClick={() => submitText(text)}>
            {t("sheet.open")}
          </button>
        </Dialog>
      )}
    </>
  );
}
