/** The uploads under way, each with its progress or the reason that it failed. */

import { X } from "lucide-preact";
import { Button, IconButton } from "../../ui/Button";
import { Progress } from "../../ui/Spinner";
import { sizeInWords } from "../viewer/kinds";
import { type Upload, uploads } from "./uploads";

export function UploadRows({ place }: { place: string }) {
  const here = uploads.value.filter((each) => each.place === place);
  if (!here.length) return null;
  return (
    <ul class="uploads" aria-label="Uploads">
      {here.map((each) => (
        <Row key={each.path} upload={each} />
      ))}
    </ul>
  );
}

function Row({ upload: { file, sent, error, start, cancel } }: { upload: Upload }) {
  return (
    <li>
      <div class="upload-facts">
        <span class="truncate">{file.name}</span>
        <span class="file-fact">
          {sizeInWords(sent.value)} of {sizeInWords(file.size)}
        </span>
        {error.value ? (
          <p class="field-error" role="alert">
            {error.value}
          </p>
        ) : (
          <Progress value={sent.value / (file.size || 1)} label={`Uploading ${file.name}`} />
        )}
      </div>
      {error.value && (
        <Button small onClick={start}>
          Retry
        </Button>
      )}
      <IconButton small icon={X} label={`Cancel ${file.name}`} onClick={cancel} />
    </li>
  );
}
