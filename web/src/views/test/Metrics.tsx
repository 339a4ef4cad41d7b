import { useState } from "preact/hooks";

export interface Metric {
  name: string;
  title: string;
  value: string;
  caption: string;
  meaning: string;
  formula?: string;
}

/** Each metric expands to show its meaning and formula. */
export function Metrics({ metrics }: { metrics: Metric[] }) {
  const [expandedName, setExpandedName] = useState<string | null>(null);
  const expanded = metrics.find((metric) => metric.name === expandedName);
  return (
    <div>
      <div class="test-figures">
        {metrics.map(({ name, title, value, caption }) => (
          <button
            key={name}
            type="button"
            data-figure={name}
            aria-expanded={name === expandedName}
            onClick={() => setExpandedName(name === expandedName ? null : name)}
          >
            <span>{title}</span> <b>{value}</b> <small>{caption}</small>
          </button>
        ))}
      </div>
      <div aria-live="polite">
        {expanded && (
          <div class="test-working" data-testid="figure-working">
            <p>{expanded.meaning}</p>
            {expanded.formula && (
              <p>
                {expanded.formula} = <b>{expanded.value}</b>
              </p>
            )}
          </div>
        )}
      </div>
    </div>
  );
}
