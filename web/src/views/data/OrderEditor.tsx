/** Reorders an ordinal column's levels, and adds or removes one. */
import { useState } from "preact/hooks";
import type { ColumnSummary } from "../../generated/types";
import { t, translateName } from "../../i18n/messages";
import { changeColumns } from "../../state/transitions";

export function OrderEditor({ column }: { column: ColumnSummary }) {
  const [newLevel, setNewLevel] = useState("");
  const levels = column.values;
  const setOrder = (order: string[]) => changeColumns([column.number], { kind: "ordinal", order });

  function moveLevel(index: number, offset: number): void {
    const targetIndex = index + offset;
    if (targetIndex < 0 || targetIndex >= levels.length) return;
    const order = [...levels];
    order.splice(targetIndex, 0, ...order.splice(index, 1));
    void setOrder(order);
  }

  function addLevel(event: Event): void {
    event.preventDefault();
    const level = newLevel.trim();
    if (level && !levels.includes(level)) void setOrder([...levels, level]);
    setNewLevel("");
  }

  // aria-disabled rather than disabled, so that a button keeps the focus when its level reaches an end.
  const renderButton = (symbol: string, label: string, isDisabled: boolean, onClick: () => void) => (
    <button
      type="button"
      class="small"
      aria-label={label}
      title={label}
      aria-disabled={isDisabled}
      onClick={() => isDisabled || onClick()}
    >
      {symbol}
    </button>
  );
  return (
    <fieldset class="order-editor">
      <legend>{t("sheet.order")}</legend>
      <ol>
        {levels.map((level, index) => {
          const name = translateName(level);
          return (
            <li key={level}>
              <span>{name}</span>
              {renderButton("↑", t("sheet.move_up", { name }), index === 0, () => moveLevel(index, -1))}
              {renderButton("↓", t("sheet.move_down", { name }), index === levels.length - 1, () =>
                moveLevel(index, 1),
              )}
              {renderButton("×", t("sheet.remove_level", { name }), levels.length <= 2, () =>
                setOrder(levels.filter((other) => other !== level)),
              )}
            </li>
          );
        })}
      </ol>
      <form class="button-row" onSubmit={addLevel}>
        <input
          aria-label={t("sheet.new_level")}
          placeholder={t("sheet.new_level")}
          value={newLevel}
          onInput={(event) => setNewLevel(event.currentTarget.value)}
        />
        <button type="submit" class="small">
          {t("sheet.add_level")}
        </button>
      </form>
    </fieldset>
  );
}
