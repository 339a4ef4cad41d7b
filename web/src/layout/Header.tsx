import { SelectField } from "../components/fields";
import { Icon, IconButton } from "../components/Icon";
import { LANGUAGE_NAMES, type Language } from "../i18n/language";
import { t } from "../i18n/messages";
import { LessonsButton } from "../lessons/LessonsButton";
import { ShareButton } from "../share/ShareButton";
import { isHidden, language, updateState } from "../state/store";
import { theme, toggleTheme } from "../state/theme";
import { canRedo, canUndo, redo, undo } from "../state/undoHistory";
import { DataPicker } from "./DataPicker";
import { TargetPicker } from "./TargetPicker";

const GLOBE = "M17.5 10a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0Zm-15 0h15M10 2.5c4 4 4 11 0 15-4-4-4-11 0-15Z";
const UNDO = "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8";
const REDO = "m13 4 3.5 3.5L13 11m3.5-3.5H8A4.25 4.25 0 0 0 8 16h4";
const MOON = "M16.5 12A7 7 0 0 1 8 3.5a7 7 0 1 0 8.5 8.5Z";
const SUN =
  "M13.5 10a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0ZM10 2v1.5m0 13V18M2 10h1.5m13 0H18M4.3 4.3l1.1 1.1m9.2 9.2 1.1 1.1m0-11.4-1.1 1.1m-9.2 9.2-1.1 1.1";

function Logo() {
  return (
    <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
      <rect width="32" height="32" rx="8" fill="#4338ca" />
      <path d="M15 17 8 10m7 7 9-8m-9 8 6 8" stroke="#fff" stroke-width="1.6" />
      <g fill="#fff">
        <circle cx="15" cy="17" r="4" />
        <circle cx="8" cy="10" r="2.6" />
        <circle cx="24" cy="9" r="2.6" />
        <circle cx="21" cy="25" r="2.6" />
      </g>
    </svg>
  );
}

function UndoButtons() {
  return (
    <div class="undo-buttons">
      <IconButton label={t("page.undo")} path={UNDO} disabled={!canUndo.value} onClick={undo} />
      <IconButton label={t("page.redo")} path={REDO} disabled={!canRedo.value} onClick={redo} />
    </div>
  );
}

export function Header() {
  const dark = theme.value === "dark";
  return (
    <header class="masthead">
      <h1>
        <Logo />
        <span>kNN Lab</span>
      </h1>
      {!isHidden("data") && <DataPicker />}
      {!isHidden("data") && !isHidden("table") && <TargetPicker />}
      <div class="masthead-tools">
        <UndoButtons />
        <LessonsButton />
        <ShareButton />
        <div class="language-picker">
          <Icon path={GLOBE} />
          <SelectField
            hideLabel
            label={t("page.language")}
            value={language.value}
            options={Object.entries(LANGUAGE_NAMES) as [Language, string][]}
            onChange={(selected) => updateState({ language: selected })}
          />
        </div>
        <IconButton
          label={t(dark ? "page.theme_light" : "page.theme_dark")}
          path={dark ? SUN : MOON}
          onClick={toggleTheme}
        />
      </div>
    </header>
  );
}
