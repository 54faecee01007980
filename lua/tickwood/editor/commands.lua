-- What the editor's page may ask for. As with the debugger's, a command is data and is never run.
local Documents = require("tickwood.editor.documents")
local catalog = require("tickwood.editor.catalog")
local check = require("tickwood.editor.check")
local encoding = require("tickwood.files.encoding")
local entries = require("tickwood.editor.entries")
local export = require("tickwood.editor.export")
local expressions = require("tickwood.tree.expressions")
local files = require("tickwood.files")
local json = require("tickwood.json")
local json_text = require("tickwood.files.json_text")
local values = require("tickwood.files.values")

local MOST_SECONDS = 3600

---@type table<string, fun(editor: tickwood.editor.Editor, command: table): table?>
local commands = {}

---@return any
local function field(command, name, kind, optional)
  local value = values.given(command[name])
  if type(value) ~= kind and not (optional and value == nil) then
    error(("the command's `%s` must be a %s"):format(name, kind), 0)
  end
  return value
end

local function document_of(editor, command)
  return editor.documents:find(field(command, "file", "string"))
end

local function writable(document)
  if document.built or document.outside then
    error(document.name .. " is read-only here; save it under a new name", 0)
  end
  return document
end

-- The page's text, with how it may be changed: "edit", "import", "built", "outside" or "broken".
local function contents(document)
  if document.built then
    local text, origins = export.text(document.built, document.leaves)
    return { mode = "built", text = text, origins = origins, revision = "" }
  end
  local bytes, revision, reason = document.file:read()
  if not bytes then
    error(("cannot read %s: %s"):format(document.name, reason), 0)
  elseif check.size(document, bytes) then
    error(check.size(document, bytes), 0)
  end
  local text, data, problem = encoding.decode(bytes) or "", entries.parse(document.name, bytes)
  if data and encoding.stray_line(text) then
    problem = ("%s:%d: the text is not UTF-8; save the file as UTF-8"):format(
      document.name,
      encoding.stray_line(text)
    )
  end
  if problem then
    local line = tonumber(problem:sub(#document.name + 1):match("^:(%d+)"))
    return {
      mode = "broken",
      problem = problem,
      line = line,
      text = line and text,
      revision = revision,
    }
  elseif data then
    local draft = not document.outside and document.file:draft() or nil
    return {
      mode = document.outside and "outside" or "edit",
      text = text,
      revision = revision,
      draft = draft,
    }
  end
  local node, info = files.Read(
    document.path,
    bytes,
    document.leaves,
    check.options(document, { stub = true }),
    check.reader(document, bytes)
  )
  return {
    mode = "import",
    format = info.format,
    text = export.text(node, document.leaves),
    revision = revision,
    draft = document.file:draft(),
  }
end

function commands.files(editor)
  return { files = editor.documents:list(editor.game:roots()) }
end

function commands.open(editor, command)
  local document = document_of(editor, command)
  local ok, answer = pcall(contents, document)
  if not ok then
    answer = {
      mode = "broken",
      problem = tostring(answer),
      revision = document.file and select(2, document.file:read()),
    }
  end
  answer.name, answer.catalog = document.name, catalog(document.leaves, document.folder)
  answer.tree = answer.mode ~= "import" and document.options.tree or nil
  return answer
end

---What may have changed behind the page's back.
function commands.news(editor, command)
  local document = document_of(editor, command)
  local news = editor.game:runners(document) --[[@as table]]
  news.revision = not document.built and select(2, document.file:read()) or ""
  news.drafted = not document.built and document.file:draft() ~= nil
  return news
end

function commands.running(editor, command)
  local document = document_of(editor, command)
  local text = not document.built and document.file:read() or ""
  local agent = field(command, "agent", "number")
  return { pointers = editor.game:running(document, text, agent) }
end

-- What the page holds of an import is in our format, to which the file's options do not apply.
local function as_edited(document, command)
  return command.imported == true and Documents.converted(document) or document
end

function commands.check(editor, command)
  local document, text =
    as_edited(document_of(editor, command), command), field(command, "text", "string")
  local answer = check.text(document, text, editor.game:runners(document).keys) --[[@as table]]
  answer.trees = json.array()
  local data = text:find('"include"', 1, true) and entries.parse(document.name, text)
  for _, included in ipairs(data and Documents.includes(document, data) or {}) do
    local trees = values.object(included.data.trees)
    for _, name in ipairs(values.keys(trees)) do
      local tree = values.object(trees[name])
      local params = tree.root and tree.params and json_text.inline(tree.params) or nil
      table.insert(answer.trees, { name = name, file = included.document.id, params = params })
    end
  end
  return answer
end

function commands.expression(editor, command)
  local rules =
    { methods = document_of(editor, command).options.methods == true, item = command.item == true }
  local _, message, column = expressions.check(field(command, "source", "string"), rules)
  return { message = message and message:gsub('^column %d+ of ".-": ', ""), column = column }
end

---Keeps unsaved edits in the draft, or without a text forgets them. A `refill` replaces no draft.
function commands.keep(editor, command)
  local document = writable(document_of(editor, command))
  local text = field(command, "text", "string", true)
  if not text then
    document.file:drop_draft()
  elseif not (command.refill == true and document.file:draft()) then
    document.file:keep_draft(text, field(command, "base", "string"))
  end
end

function commands.save(editor, command)
  local text, base = field(command, "text", "string"), field(command, "base", "string")
  editor.documents:list(editor.game:roots())
  local document = writable(document_of(editor, command))
  local file, finished = document.file, check.text(document, text).finished
  local loads, successors = false, nil
  if finished then
    loads, successors =
      pcall(editor.game.prepare, editor.game, document, check.reader(document, text))
  end
  if not loads then
    file:keep_draft(text, base)
    return { outcome = "unfinished", reason = successors and tostring(successors) }
  end
  -- Last of all, so that no time passes between looking and writing.
  local bytes, revision = file:read()
  if revision ~= base then
    return { outcome = "conflict", revision = revision }
  elseif bytes and not entries.parse(document.name, bytes) then
    error(
      document.name
        .. " does not parse, or is in another format, and is left alone; save under a new name",
      0
    )
  end
  file:write(text)
  file:drop_draft()
  local count, fault = editor.game:reload(successors or {})
  return { outcome = "saved", revision = select(2, file:read()), reloaded = count, reason = fault }
end

---Makes a file beside this one: an empty tree, or the text, which if it is unfinished is its draft.
function commands.create(editor, command)
  local model, text = document_of(editor, command), field(command, "text", "string", true)
  local document = Documents.beside(model, field(command, "name", "string"))
  local finished = text and check.text(document, text).finished
  document.file:create(finished and text or Documents.empty(document.name))
  editor.documents:add(document)
  if text and not finished then
    document.file:keep_draft(text, (select(2, document.file:read())))
  end
  return { id = document.id }
end

local ACTIONS = {}

function ACTIONS.look() end

function ACTIONS.step(tryout, command)
  local dt = field(command, "dt", "number")
  tryout:step(
    dt >= 0 and dt <= MOST_SECONDS and dt or error("a tick takes from 0 to 3600 seconds", 0)
  )
end

function ACTIONS.set(tryout, command)
  tryout:set(field(command, "key", "string"), field(command, "value", "string"))
end

function ACTIONS.send(tryout, command)
  tryout:send(field(command, "event", "string"), field(command, "value", "string"))
end

function ACTIONS.answer(tryout, command)
  tryout:answer(field(command, "name", "string"), field(command, "answer", "string"))
end

ACTIONS.reset = ACTIONS.look

---The text is loaded first, if it is not what the try-out runs.
function commands.try(editor, command)
  local action = ACTIONS[command.action] or error("no such action", 0)
  local tryout =
    editor:tryout(field(command, "tab", "string"), as_edited(document_of(editor, command), command))
  local text, tree = field(command, "text", "string"), field(command, "tree", "string", true)
  if text ~= tryout.text or tree ~= tryout.tree or command.action == "reset" then
    tryout:load(text, tree, command.action == "reset")
  end
  action(tryout, command)
  return tryout:view(field(command, "node", "string", true))
end

return commands
