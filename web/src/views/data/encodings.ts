/** The selectable encodings, keyed by Python codec name. */
import { type MessageCode, t } from "../../i18n/messages";

const ENCODINGS: Record<string, [name: string, script?: MessageCode]> = {
  "utf-8": ["UTF-8"],
  "utf-16": ["UTF-16"],
  gb18030: ["GBK", "sheet.script_simplified"],
  cp950: ["Big5", "sheet.script_traditional"],
  cp1252: ["Windows-1252", "sheet.script_western"],
  cp1250: ["Windows-1250", "sheet.script_central"],
  cp1251: ["Windows-1251", "sheet.script_cyrillic"],
  cp1253: ["Windows-1253", "sheet.script_greek"],
  cp1254: ["Windows-1254", "sheet.script_turkish"],
  cp1255: ["Windows-1255", "sheet.script_hebrew"],
  cp1256: ["Windows-1256", "sheet.script_arabic"],
  cp1257: ["Windows-1257", "sheet.script_baltic"],
  cp874: ["Windows-874", "sheet.script_thai"],
  cp932: ["Shift JIS", "sheet.script_japanese"],
  euc_jp: ["EUC-JP", "sheet.script_japanese"],
  cp949: ["EUC-KR", "sheet.script_korean"],
  mac_roman: ["Mac Roman", "sheet.script_western"],
};

export function getEncodingName(codec: string): string {
  return ENCODINGS[codec]?.[0] ?? codec;
}

export function getEncodingOptions(): [string, string][] {
  return Object.entries(ENCODINGS).map(([codec, [name, script]]) => [
    codec,
    script ? `${name} · ${t(script)}` : name,
  ]);
}
