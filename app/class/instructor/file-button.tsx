import { Upload } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button } from "../../ui/button";

interface FileButtonProps {
  label: string;
  busy: boolean;
  takesFolder?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

export function FileButton({ label, busy, takesFolder, onFiles }: FileButtonProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={Upload} busy={busy} disabled={busy} onClick={() => picker.current?.click()}>
        {label}
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        {...(takesFolder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? [];
          if (first) onFiles([first, ...others]);
          target.value = "";
        }}
      />
    </>
  );
}
