import { Notes } from "../../components/Notes";
import { PositiveClassLink } from "../../controls/ThresholdControl";
import { t } from "../../i18n/messages";
import { ClassTable } from "./ClassTable";
import type { ConfusionProps } from "./ConfusionList";
import { ConfusionMatrix } from "./ConfusionMatrix";
import { hasManyClasses } from "./confusion";
import { Metrics } from "./Metrics";
import { listErrorRateMetrics } from "./metricDefinitions";

export function ConfusionCard(props: ConfusionProps) {
  const { result, onSelect } = props;
  const isList = hasManyClasses(result);
  return (
    <section class="card stack" aria-labelledby="confusion-title">
      <h2 id="confusion-title">
        {isList ? t("test.confusion_list", { count: result.classes.length }) : t("test.confusion")}
      </h2>
      <ConfusionMatrix {...props} />
      <p class="small-print">
        {t(isList ? "test.confusion_list_hint" : "test.confusion_hint")}{" "}
        {!isList && result.auc !== null && t("test.precision_hint")}
      </p>
      <Notes notes={result.notes} />
      <div>
        <details class="test-details">
          <summary>{t("test.per_class_details")}</summary>
          <PositiveClassLink />
          <ClassTable result={result} onSelect={onSelect} />
          <p class="small-print">{t("test.per_class_meaning")}</p>
        </details>
        <details class="test-details">
          <summary>{t("test.formulas")}</summary>
          <Metrics metrics={listErrorRateMetrics(result)} />
        </details>
      </div>
    </section>
  );
}
