import { useEffect, useRef, useState } from "preact/hooks";
import { copyText } from "../components/clipboard";
import { Notes } from "../components/Notes";
import { t } from "../i18n/messages";
import { source } from "../state/store";
import { QrCode } from "./QrCode";
import { hasUserData, includeData, linkQuery } from "./shareOptions";

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

function describeLinkContents(): string {
  if (!hasUserData.value) return t("share.holds_all");
  if (includeData.value) return t("share.holds_data");
  return t(source.value.file ? "share.holds_settings" : "share.holds_no_second");
}

export function LinkPanel() {
  const { result, error, pending } = linkQuery.status.value;
  const url = result?.url ?? "";
  const inputRef = useRef<HTMLInputElement>(null);
  const [copyAttempt, setCopyAttempt] = useState<{ url: string; succeeded: boolean }>();
  const copied = copyAttempt?.url === url ? copyAttempt.succeeded : undefined;
  const copyLink = async () => {
    const succeeded = await copyText(url);
    if (!succeeded) inputRef.current?.select();
    setCopyAttempt({ url, succeeded });
  };
  // Copy the first link when the dialog opens, if the browser allows it. That link never includes data.
  const [copiedOnOpening, setCopiedOnOpening] = useState<string | null>();
  useEffect(() => {
    if (!url || pending || copiedOnOpening !== undefined) return;
    setCopiedOnOpening(null);
    if (!includeData.peek()) void copyText(url).then((succeeded) => succeeded && setCopiedOnOpening(url));
  }, [url, pending, copiedOnOpening]);
  return (
    <div class="link-panel">
      <div class="stack">
        <div class="link-row">
          <input
            ref={inputRef}
            readOnly
            aria-label={t("share.link")}
            data-testid="link"
            value={url}
            onFocus={(event) => event.currentTarget.select()}
          />
          <button type="button" class="primary" aria-live="polite" disabled={!url} onClick={copyLink}>
            {t(copied ? "share.copied" : "share.copy")}
          </button>
        </div>
        {copiedOnOpening === url && !copyAttempt && (
          <p role="status" class="small-print">
            {t("share.on_clipboard")}
          </p>
        )}
        {copied === false && <p role="status">{t("share.copy_by_hand")}</p>}
        {hasUserData.value && (
          <label class="tick">
            <input
              type="checkbox"
              checked={includeData.value}
              onChange={(event) => {
                includeData.value = event.currentTarget.checked;
              }}
            />
            {t("share.include_data")}
          </label>
        )}
        <p class={includeData.value ? "refusal" : "small-print"}>{describeLinkContents()}</p>
        {LOOPBACK.test(url) && <p class="small-print">{t("share.local_site")}</p>}
        <div role="status" class="link-notes">
          <Notes notes={error ? [error] : result?.notes} />
        </div>
      </div>
      <div class="qr-place">{url && <QrCode text={url} />}</div>
    </div>
  );
}
