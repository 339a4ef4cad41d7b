import { t } from "../i18n/messages";
import { Icon } from "./Icon";

/** Pagination controls. `page` is 1-based. */
export function Pager({
  page,
  pages,
  onChange,
}: {
  page: number;
  pages: number;
  onChange(page: number): void;
}) {
  if (pages < 2) return null;
  const renderButton = (name: "first" | "previous" | "next" | "last", targetPage: number, icon: string) => (
    <button
      type="button"
      class="quiet square"
      aria-label={t(`sheet.page_${name}`)}
      disabled={targetPage < 1 || targetPage > pages || targetPage === page}
      onClick={() => onChange(targetPage)}
    >
      <Icon path={icon} />
    </button>
  );
  return (
    <div class="button-row">
      {renderButton("first", 1, "M14 5l-5 5 5 5M6 5v10")}
      {renderButton("previous", page - 1, "M12.5 5l-5 5 5 5")}
      <span class="small-print" role="status">
        {t("sheet.page_of", { page, pages })}
      </span>
      {renderButton("next", page + 1, "M7.5 5l5 5-5 5")}
      {renderButton("last", pages, "M6 5l5 5-5 5M14 5v10")}
    </div>
  );
}
