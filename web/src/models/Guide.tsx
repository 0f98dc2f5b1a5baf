/** Leads from picking a provider to a model that has answered. */

import { ArrowLeft, ArrowRight, Check, CircleCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { toastError } from "../ui/Toasts";
import { type Added, ChooseModels } from "./ChooseModels";
import { Connect } from "./Connect";
import { PickProvider } from "./PickProvider";
import { dropIfUnused, siteModels } from "./state";
import type { Offer, Preset, Provider } from "./types";

const STAGES = ["Provider", "Connect", "Models"];

type Step =
  | { stage: 0 }
  | { stage: 1; preset: Preset; address?: string }
  | { stage: 2; preset?: Preset; provider: Provider; offers?: Offer[] }
  | { stage: 3; added: Added };

export function Guide({ from, onClose }: { from?: Provider; onClose: () => void }) {
  const [step, setStep] = useState<Step>(from ? { stage: 2, provider: from } : { stage: 0 });
  const [first] = useState(!siteModels.value.length);

  if (step.stage === 0)
    return (
      <Frame
        stage={0}
        title={first ? "Add your first model" : "Add models"}
        lead="Connect a provider, or run a model on this server."
        onBack={siteModels.value.length ? onClose : undefined}
      >
        <PickProvider
          onPick={(preset) => setStep({ stage: 1, preset })}
          onLocalReady={(label) => setStep({ stage: 3, added: { labels: [label] } })}
        />
      </Frame>
    );

  if (step.stage === 1) {
    const { preset } = step;
    return (
      <Frame
        stage={1}
        title={`Connect ${preset.base_url ? preset.name : "a server"}`}
        lead={
          preset.hosted
            ? "The key is stored encrypted, and is never shown again."
            : "Give its address as the CubePlex server sees it."
        }
        onBack={() => setStep({ stage: 0 })}
      >
        <Connect
          preset={preset}
          typed={step.address}
          onConnected={(provider, offers) => setStep({ stage: 2, preset, provider, offers })}
        />
      </Frame>
    );
  }

  if (step.stage === 2) {
    const { preset, provider } = step;
    const back = () => {
      if (!preset) return onClose();
      dropIfUnused(provider).catch(toastError);
      setStep({ stage: 1, preset, address: provider.base_url });
    };
    return (
      <Frame
        stage={2}
        title="Choose models"
        lead={`Each is tested with one short message to ${provider.name}.`}
        onBack={back}
      >
        <ChooseModels {...step} onAdded={(added) => setStep({ stage: 3, added })} />
      </Frame>
    );
  }

  return <Finished added={step.added} onClose={onClose} />;
}

function Finished({ added: { labels, trial }, onClose }: { added: Added; onClose: () => void }) {
  return (
    <Frame
      stage={3}
      title={labels.length > 1 ? `${labels.length} models are ready` : `${labels[0]} is ready`}
      lead={`Everybody here can now pick ${labels.length > 1 ? "them" : "it"} in the composer.`}
    >
      {trial?.reply && (
        <figure class="card guide-reply">
          <blockquote>{trial.reply}</blockquote>
          <figcaption class="muted">
            {labels[0]} answered in {Math.max(trial.seconds, 0.1).toFixed(1)} s
          </figcaption>
        </figure>
      )}
      <div class="guide-finish">
        <Button onClick={onClose}>Manage models</Button>
        <a class="button primary" href="/">
          Start chatting <ArrowRight />
        </a>
      </div>
    </Frame>
  );
}

type FrameProps = {
  stage: number;
  title: string;
  lead: string;
  onBack?: () => void;
  children: ComponentChildren;
};

function Frame({ stage, title, lead, onBack, children }: FrameProps) {
  const page = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The button that led here is gone, so the keyboard needs a new place to be.
    const find = (selector: string) => page.current?.querySelector<HTMLElement>(selector);
    (find("[autofocus]") ?? find("h1"))?.focus();
  }, [stage]);

  return (
    <div class="page" ref={page}>
      <div class="guide" data-stage={stage}>
        <ol class="guide-stages" aria-label="Steps">
          {STAGES.map((name, index) => (
            <li key={name} aria-current={index === stage ? "step" : undefined}>
              <span data-done={index < stage}>{index < stage ? <Check /> : index + 1}</span>
              {name}
            </li>
          ))}
        </ol>
        <header>
          {stage === STAGES.length && <CircleCheck />}
          <h1 tabIndex={-1}>{title}</h1>
          <p class="muted">{lead}</p>
        </header>
        {children}
        {onBack && (
          <Button variant="ghost" class="guide-back" icon={ArrowLeft} onClick={onBack}>
            Back
          </Button>
        )}
      </div>
    </div>
  );
}
