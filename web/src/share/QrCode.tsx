import { useMemo, useState } from "preact/hooks";
import { encode } from "uqr";
import { Dialog } from "../components/Dialog";
import { t } from "../i18n/messages";

/** The capacity in bytes of the largest QR code at error correction level L. */
const CAPACITY = 2953;
const QUIET_ZONE = 4;

function QrSvg({ text }: { text: string }) {
  const { size, path } = useMemo(() => {
    // A screen needs little error correction, and larger modules can be scanned from farther away.
    const { size, data } = encode(text, { ecc: "L", border: QUIET_ZONE });
    const modules = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, path: modules.join("") };
  }, [text]);
  // Dark on white in either theme: not every camera reads the reverse.
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t("share.qr")}>
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}

export function QrCode({ text }: { text: string }) {
  const [large, setLarge] = useState(false);
  if (text.length > CAPACITY) return <p class="small-print">{t("share.qr_too_long")}</p>;
  return (
    <div class="qr-code">
      <QrSvg text={text} />
      <button type="button" class="small" onClick={() => setLarge(true)}>
        {t("share.qr_large")}
      </button>
      {large && (
        <Dialog title={t("share.qr_scan")} onClose={() => setLarge(false)}>
          <QrSvg text={text} />
        </Dialog>
      )}
    </div>
  );
}
