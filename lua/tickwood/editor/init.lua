-- The server's half of the visual editor, which `Serve(world, {edit = ...})` turns on.
local Documents = require("tickwood.editor.documents")
local File = require("tickwood.editor.file")
local Game = require("tickwood.editor.game")
local Tryout = require("tickwood.editor.tryout")
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local commands = require("tickwood.editor.commands")
local loaded = require("tickwood.files.loaded")
local values = require("tickwood.files.values")
blame.exempt()

---@class tickwood.EditedFile
---@field path string Made if it is new.
---@field leaves? table As for bt.Load.
---@field options? tickwood.LoadOptions As for bt.Load.
---@field tree? tickwood.Node What the game made of the file, if not with bt.Load.
---@field actor? fun(): any, table? Makes an actor and its keys, for try-outs that call the leaves.
---@field lua? boolean The file is the script that built `tree`, which is only shown.

---@class tickwood.editor.Editor
---@field documents tickwood.editor.Documents
---@field game tickwood.editor.Game
---@field tryouts tickwood.editor.Tryout[] The one used last comes first.
local Editor = {}
Editor.__index = Editor

local MOST_TRYOUTS = 8
local FIRST_PORT, PORTS = 20000, 10000
local FIELDS = {
  path = "text",
  leaves = "table",
  options = "table",
  tree = "node",
  actor = "function",
  lua = "boolean",
}

---@param given tickwood.EditedFile
---@return tickwood.editor.Document
local function document_for(given)
  given = arguments.options("Serve: edit", given, FIELDS)
  local path = arguments.check("Serve: edit", "path", "text", given.path)
  local file, reason = File.at(path)
  if not file then
    blame.raise("cannot edit %s, for its folder cannot be opened: %s", path, reason)
  end
  ---@cast file -nil
  if (given.lua or path:find("%.lua$")) and not given.tree then
    blame.raise("Serve: %s is a script; give the node that it built as `tree`", path)
  elseif not file:exists() and not path:find("%.json$") then
    blame.raise("there is no file %s, and a new one's name must end in .json", path)
  elseif not file:exists() then
    file:create(Documents.empty(file.name))
  elseif not given.tree and not file:read() then
    blame.raise("cannot edit %s: %s", path, (select(3, file:read())))
  end
  local document = {
    id = file.path,
    name = file.name,
    path = path,
    file = file,
    folder = file.folder,
    owners = {},
  }
  document.leaves, document.options, document.actor =
    given.leaves or {}, given.options or {}, given.actor
  if given.lua or path:find("%.lua$") then
    document.built, document.options = given.tree, { stub = true }
  elseif given.tree and not given.tree.loaded then
    loaded.note(given.tree, path, document.leaves, document.options)
  end
  return document
end

---Checks the option `edit`: leaves by path, or a list of files.
---@param edit table<string, table>|tickwood.EditedFile[]
---@return tickwood.editor.Documents
function Editor.open(edit)
  local documents = Documents.new()
  for _, given in ipairs(edit) do
    documents:add(document_for(type(given) == "string" and { path = given } or given))
  end
  for _, path in ipairs(values.keys(edit)) do
    documents:add(document_for({ path = path, leaves = edit[path] }))
  end
  -- A page that was open before the game began again may ask for an include at once.
  documents:list({})
  return documents
end

---The same for the same first file. A browser keeps edits by port, so on this one those that were
---made while no server ran come back.
---@param documents tickwood.editor.Documents
---@return integer
function Editor.usual_port(documents)
  local path, hash = documents.given[1] and documents.given[1].id or "", 0
  for index = 1, #path do
    hash = (hash * 31 + path:byte(index)) % PORTS
  end
  return FIRST_PORT + hash
end

---@param documents tickwood.editor.Documents
---@param subject any A world or an agent.
---@param roster tickwood.debugger.Roster
---@return tickwood.editor.Editor
function Editor.new(documents, subject, roster)
  return setmetatable(
    { documents = documents, game = Game.new(subject, roster), tryouts = {} },
    Editor
  )
end

---@param tab string Names one open page.
---@param document tickwood.editor.Document
---@return tickwood.editor.Tryout
function Editor:tryout(tab, document)
  local key, found = tab .. " " .. document.id, nil
  for index, tryout in ipairs(self.tryouts) do
    found = found or tryout.key == key and table.remove(self.tryouts, index)
  end
  table.insert(self.tryouts, 1, found or Tryout.new(key, document))
  if self.tryouts[MOST_TRYOUTS + 1] then
    table.remove(self.tryouts):close()
  end
  return self.tryouts[1]
end

---@param command table
---@return table answer
function Editor:run(command)
  local handler = commands[command.edit] or error("no such command", 0)
  return handler(self, command) or {}
end

function Editor:close()
  for _, tryout in ipairs(self.tryouts) do
    tryout:close()
  end
end

return Editor
