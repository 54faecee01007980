// The file, how it stands to the disk, and what must be said about that.
/** @import {ComponentChildren} from "preact" */
/** @import {Editor} from "../editor.js" */
/** @import {Workspace} from "../workspace.js" */
import { ACTIONS } from "../actions.js";
import { Choice } from "../forms/fields.jsx";
import { Button } from "./buttons.jsx";

const READ_ONLY = new Map(
  Object.entries({
    import:
      "This file is in another editor's format, and stays as it is. Save writes a new one in Tickwood's.",
    built: "This tree was built in Lua, so it is read-only. Each node shows its file and line.",
    outside: "This file lies outside the folder that is being edited, so it is read-only.",
  }),
);

/** @param {{workspace: Workspace}} props */
export function Header({ workspace }) {
  const { editor, files, notice } = workspace;
  const file = editor?.file;
  const usable = editor && file && file.opened.mode !== "broken";
  const state = file?.dirty
    ? file.finished
      ? "Unsaved"
      : "Unfinished"
    : file?.opened.mode === "edit"
      ? "Saved"
      : "";
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="24" height="24" />
        <span>Tickwood</span>
      </h1>
      {file && (
        <Choice
          label="File"
          value={file.id}
          choices={files.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]))}
          set={(id) => workspace.open(id)}
        />
      )}
      {usable && (
        <>
          <Button
            editor={editor}
            action={ACTIONS.save}
            label={file.editable ? "Save" : "Export"}
            primary
          />
          <Button editor={editor} action={ACTIONS.undo} disabled={file.history.past.length === 0} />
          <Button
            editor={editor}
            action={ACTIONS.redo}
            disabled={file.history.future.length === 0}
          />
          <Button editor={editor} action={ACTIONS.tryout} pressed={editor.tryout.open} />
        </>
      )}
      <b id="saved">{notice.text.startsWith(state) ? "" : state}</b>
      <p id="notice" role="status" class={notice.isFault ? "fault" : ""}>
        {notice.text}
      </p>
      {usable && file.opened.mode === "edit" && (
        <button onClick={() => workspace.saveAs()}>Save as</button>
      )}
      {editor && <button onClick={() => workspace.newFile()}>New file</button>}
      {usable && <Button editor={editor} action={ACTIONS.help} />}
      {file && file.game.count > 0 && (
        <a href="./" target="_blank">
          Debugger
        </a>
      )}
    </header>
  );
}

/** @param {{text: string, grave?: boolean, children?: ComponentChildren}} props */
const Banner = ({ text, grave, children }) => (
  <div class={grave ? "banner problem" : "banner"} role={grave ? "alert" : "note"}>
    <p>{text}</p>
    {children}
  </div>
);

/** @param {{editor: Editor}} props */
export function Banners({ editor }) {
  const { workspace, file } = editor;
  const { name, mode } = file.opened;
  const download = <button onClick={() => workspace.download()}>Download</button>;
  const ended =
    "The server has ended. Your edits stay in this browser. They come back in the next server's page if it has this port, and can be taken to any other.";
  return (
    <div id="banners">
      {READ_ONLY.has(mode) && <Banner text={READ_ONLY.get(mode) ?? ""} />}
      {!workspace.server.connected && (
        <Banner grave text={file.dirty ? ended : "The server has ended."}>
          <button onClick={() => workspace.moveOn()}>Go on at a new address</button>
          {download}
        </Banner>
      )}
      {workspace.server.connected && file.draftFault && (
        <Banner grave text={file.draftFault}>
          {download}
        </Banner>
      )}
      {file.conflict && mode === "edit" && (
        <Banner grave text={`${name} has changed on the disk since your edits began.`}>
          <button onClick={() => workspace.takeTheirs(editor)}>Open that version</button>
          <button onClick={() => workspace.save(true)}>Overwrite it with mine</button>
          {download}
        </Banner>
      )}
    </div>
  );
}

const LINES_AROUND = 6;

/** @param {{editor: Editor}} props */
export function Broken({ editor }) {
  const { problem, line = 0, text = "" } = editor.file.opened;
  const first = Math.max(line - LINES_AROUND, 1);
  const lines = line ? text.split("\n").slice(first - 1, line + LINES_AROUND) : [];
  return (
    <main id="broken">
      <p class="remark problem" role="alert">
        {problem}
      </p>
      <p>The file is left as it is. Change it in a text editor, and it opens here by itself.</p>
      <ol start={first} class="code">
        {lines.map((content, index) => (
          <li key={index} aria-current={first + index === line}>
            {content.slice(0, 400)}
          </li>
        ))}
      </ol>
    </main>
  );
}
