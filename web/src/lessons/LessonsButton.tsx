import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { HeaderButton } from "../components/HeaderButton";
import { t } from "../i18n/messages";
import { isHidden } from "../state/store";
import { goToStep, LESSONS } from "./navigation";

const BOOK =
  "M10 5.5C8 4 5 3.8 2.5 4.5v11C5 14.8 8 15 10 16.5c2-1.5 5-1.7 7.5-1v-11C15 3.8 12 4 10 5.5Zm0 0v11";

export function LessonsButton() {
  const [open, setOpen] = useState(false);
  // A lesson loads its own dataset, so this button is hidden together with the dataset picker.
  if (isHidden("data")) return null;
  return (
    <>
      <HeaderButton icon={BOOK} label={t("lessons.title")} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={t("lessons.title")} onClose={() => setOpen(false)}>
          <ol class="lesson-list">
            {LESSONS.map((name) => (
              <li key={name}>
                <button
                  type="button"
                  onClick={() => {
                    setOpen(false);
                    void goToStep({ name, step: 1 });
                  }}
                >
                  <strong>{t(`lessons.${name}`)}</strong>
                  <span class="small-print">{t(`lessons.${name}_about`)}</span>
                </button>
              </li>
            ))}
          </ol>
          <p class="small-print">{t("lessons.about")}</p>
        </Dialog>
      )}
    </>
  );
}
