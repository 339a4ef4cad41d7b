/** A text field for a comma-separated list of missing-value markers. */
import { useEffect, useId, useState } from "preact/hooks";
import { t } from "../../i18n/messages";

interface Props {
  label: string;
  markers: string[];
  onChange(markers: string[]): void;
}

export function MarkersField({ label, markers, onChange }: Props) {
  const id = useId();
  const joined = markers.map((marker) => (/[,，、]/.test(marker) ? `"${marker}"` : marker)).join(", ");
  const [text, setText] = useState(joined);
  useEffect(() => setText(joined), [joined]);

  function commit(): void {
    if (text === joined) return;
    const items = [...text.matchAll(/\s*(?:"([^"]*)"|([^,，、]+))/g)];
    onChange([...new Set(items.map(([, quoted, bare]) => (quoted ?? bare ?? "").trim()))].filter(Boolean));
  }

  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        autocomplete="off"
        placeholder={t("sheet.markers_example")}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && commit()}
      />
    </div>
  );
}
