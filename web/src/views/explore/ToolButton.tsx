import { Icon } from "../../components/Icon";
import { type MessageCode, t } from "../../i18n/messages";

export function ToolButton({ code, icon, onClick }: { code: MessageCode; icon: string; onClick(): void }) {
  return (
    <button type="button" class="quiet square" aria-label={t(code)} title={t(code)} onClick={onClick}>
      <Icon path={icon} />
    </button>
  );
}

export function SaveButton({ onSave }: { onSave(): void }) {
  return <ToolButton code="plot.save" icon="M10 3v9M6 8.5l4 4 4-4M4 16.5h12" onClick={onSave} />;
}
