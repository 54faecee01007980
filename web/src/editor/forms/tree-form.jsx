// The name, parameters and declared keys of the tree that is shown, and the settings of its file.
/** @import {Spot} from "../document/document.js" */
/** @import {Value} from "../document/syntax.js" */
/** @import {Editor} from "../editor.js" */
import * as settings from "../document/settings.js";
import { get, itemsOf, make } from "../document/syntax.js";
import { wordsOf } from "../words.js";
import { plural } from "../workspace.js";
import { Comment, Pairs, Row, Small, Typed } from "./fields.jsx";
import { Line } from "./line.jsx";

/** @param {{editor: Editor, tree: string}} props */
function NamedTree({ editor, tree }) {
  const entry = get(editor.document.value, "trees", tree);
  const bound = (/** @type {string} */ key) => ({
    editor,
    value: get(entry, "root") && get(entry, key),
    set: (/** @type {Value | undefined} */ value) =>
      editor.apply((document) => settings.setInTree(document, tree, key, value)),
  });
  const uses = settings.usesOf(editor.document, tree);
  return (
    <section>
      <Row label="name">
        <Line
          workspace={editor.workspace}
          label="Name of the tree"
          value={tree}
          commit={(to) =>
            editor.apply((document) => settings.renameTree(document, tree, to.trim()))
          }
        />
      </Row>
      <h2>Parameters</h2>
      <p class="note">Write $name in a setting to use one.</p>
      <Pairs {...bound("params")} label="parameter" noun="parameter" fresh={null} hint="required" />
      <Comment {...bound("comment")} label="Comment on the tree" />
      <div class="chips">
        <button disabled={uses.length === 0} onClick={() => editor.select([uses[0].id])}>
          Go to a use ({plural(uses.length, "use")})
        </button>
        <button onClick={() => editor.apply((document) => settings.removeTree(document, tree))}>
          Delete the tree
        </button>
      </div>
    </section>
  );
}

/** @param {{editor: Editor, root: Spot | undefined}} props the keys hold for `root` and below */
export function Keys({ editor, root }) {
  const { document, file } = editor;
  const value = get(root?.node, "keys");
  const set = (/** @type {Value | undefined} */ to) =>
    root && editor.apply((document) => settings.set(document, [root.id], "keys", to));
  const used = [...new Set([...wordsOf(document).keys, ...file.game.keys])].filter(
    (key) => !key.startsWith("actor."),
  );
  return (
    <section>
      <h2>Declared keys</h2>
      <p class="note">Once there are any, every other key is an error.</p>
      <Pairs
        editor={editor}
        value={value}
        set={set}
        label="key"
        noun="key"
        fresh="any"
        choices={file.catalog.tables.keyTypes}
      />
      {!value && used.length > 0 && (
        <button
          onClick={() => set(make(Object.fromEntries(used.sort().map((key) => [key, "any"]))))}
        >
          Declare the {plural(used.length, "key")} in use
        </button>
      )}
    </section>
  );
}

/** @param {{editor: Editor}} props */
export function TreeForm({ editor }) {
  const { tree, document, file } = editor;
  /** @type {(key: string, value: Value | undefined) => unknown} */
  const set = (key, value) => editor.apply((document) => settings.setInFile(document, key, value));
  const includes = get(document.value, "include");
  const paths = itemsOf(includes);
  const setPath = (/** @type {number} */ index, /** @type {Value | undefined} */ path) =>
    set("include", settings.withItem(includes, index, path));
  return (
    <fieldset disabled={!file.editable} key={editor.root?.id}>
      <h3>{tree ?? "The main tree"}</h3>
      {tree !== null && <NamedTree editor={editor} tree={tree} />}
      <Keys editor={editor} root={editor.root} />
      <h2>Files that {file.opened.name} includes</h2>
      {[...paths, undefined].map((path, index) => (
        <div class="controls" key={index}>
          <Typed
            editor={editor}
            label={path ? `Include ${index + 1}` : "New include"}
            hint="shared.json"
            value={path}
            set={(to) => setPath(index, to)}
          />
          {path && <Small label="Remove the include" run={() => setPath(index, undefined)} />}
        </div>
      ))}
      <Comment
        editor={editor}
        value={get(document.value, "comment")}
        set={(to) => set("comment", to)}
        label="Comment on the file"
      />
    </fieldset>
  );
}
