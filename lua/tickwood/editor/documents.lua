-- What the page may open, and what may be written: the files that were given, their includes, and
-- new files in their folders. The page picks from this list, and never sends a path.
local File = require("tickwood.editor.file")
local entries = require("tickwood.editor.entries")
local json = require("tickwood.json")
local problems = require("tickwood.files.problems")
local source = require("tickwood.files.source")
local values = require("tickwood.files.values")

---@class tickwood.editor.Document
---@field id string
---@field name string
---@field path string As the loader is given it.
---@field file? tickwood.editor.File
---@field folder? string Where new files go, and outside which no include is written.
---@field leaves table
---@field options tickwood.LoadOptions
---@field actor? fun(): any, table?
---@field owners tickwood.editor.Document[] The given files that include it.
---@field built? tickwood.Node The tree, if Lua made it.
---@field outside? boolean An include that lies outside the folder.

---@class tickwood.editor.Documents
---@field given tickwood.editor.Document[]
---@field known table<string, tickwood.editor.Document> By id, as of the last `list`.
---@field numbers table<tickwood.Node, integer>
---@field issued integer
local Documents = {}
Documents.__index = Documents

-- A game may build a tree for each of its agents.
local MOST_LISTED = 200
local WINDOWS_DEVICES = values.set("con prn aux nul")

---@return tickwood.editor.Documents
function Documents.new()
  local numbers = setmetatable({}, { __mode = "k" })
  return setmetatable({ given = {}, known = {}, numbers = numbers, issued = 0 }, Documents)
end

local function like(model, file, path)
  local options = {}
  for name, value in pairs(model.options) do
    options[name] = name ~= "tree" and name ~= "dialect" and name ~= "directory" and value or nil
  end
  return {
    id = file.path,
    name = file.name,
    path = path,
    file = file,
    folder = model.folder,
    leaves = model.leaves,
    options = options,
    actor = model.actor,
    owners = {},
  }
end

---An imported file, once it is in our format.
---@param document tickwood.editor.Document
---@return tickwood.editor.Document
function Documents.converted(document)
  return document.file and like(document, document.file, document.path) or document
end

---The text of a new file.
---@param name string
---@return string
function Documents.empty(name)
  local form = '{\n  "tickwood": 1,\n  "root": {"type": "Sequencer", "name": %s}\n}\n'
  return form:format(json.encode((name:gsub("%.json$", ""))))
end

---@param document tickwood.editor.Document
function Documents:add(document)
  for index, old in ipairs(self.given) do
    if old.id == document.id then
      table.remove(self.given, index)
    end
  end
  self.given[#self.given + 1], self.known[document.id] = document, document
end

---The files in our format that `data` includes, and those that they do.
---@param document tickwood.editor.Document
---@param data table
---@return {document: tickwood.editor.Document, data: table}[]
function Documents.includes(document, data)
  local found = {}
  local load =
    { problems = problems.new(), including = {}, sources = {}, files = {}, read = source.read }
  local function follow(directory, holder)
    for _, path in ipairs(values.is_list(holder.include) and holder.include or { holder.include }) do
      source.include(load, document.name, path, { directory }, function(included, is_new)
        local file = is_new
          and included.syntax == "json"
          and included.data.tickwood
          and File.at(included.name)
        if file and file.path ~= document.id then
          found[#found + 1] =
            { document = like(document, file, included.name), data = included.data }
          follow(included.directory, included.data)
        end
      end)
    end
  end
  local directory = document.options.directory
  -- A cycle, or a path that is none, ends the search. The check tells the user of it.
  pcall(
    follow,
    directory and directory:gsub("[^/\\]$", "%0/") or source.directory(document.path),
    data
  )
  return found
end

function Documents:add_includes(owner, listed, known)
  local bytes = not owner.built and owner.file:read()
  local data = bytes and bytes:find('"include"', 1, true) and entries.parse(owner.name, bytes)
  for _, found in ipairs(data and Documents.includes(owner, data) or {}) do
    local document = known[found.document.id] or found.document
    if not known[document.id] then
      document.outside = document.id:sub(1, #owner.folder) ~= owner.folder
      document.name = document.outside and document.name or document.id:sub(#owner.folder + 1)
      listed[#listed + 1], known[document.id] = document, document
    end
    table.insert(document.owners, owner)
  end
end

---Looks again at what the files include.
---@param roots tickwood.Node[] The trees that the game's agents run.
---@return table[] rows For the page.
function Documents:list(roots)
  local listed, known, model = {}, {}, self.given[1]
  for index, document in ipairs(self.given) do
    listed[index], known[document.id], document.owners = document, document, {}
  end
  for _, owner in ipairs(self.given) do
    self:add_includes(owner, listed, known)
  end
  for _, root in ipairs(roots) do
    if not root.loaded and #listed < MOST_LISTED then
      self.issued = self.issued + (self.numbers[root] and 0 or 1)
      self.numbers[root] = self.numbers[root] or self.issued
      local named = root.name and root or root.children[1] or root
      local id, name = "lua:" .. self.numbers[root], (named.name or root.kind) .. " (Lua)"
      local document =
        { id = id, name = name, path = name, folder = model and model.folder, built = root }
      document.leaves, document.options, document.owners = {}, { stub = true }, {}
      listed[#listed + 1], known[id] = document, document
    end
  end
  self.known = known
  local rows = json.array()
  for index, document in ipairs(listed) do
    rows[index] = { id = document.id, name = document.name }
  end
  return rows
end

---@param id string
---@return tickwood.editor.Document
function Documents:find(id)
  return self.known[id] or error("that file is not one of those being edited", 0)
end

---A document for a new file in the folder of `model`. It is neither written nor listed yet.
---@param model tickwood.editor.Document
---@param name string
---@return tickwood.editor.Document
function Documents.beside(model, name)
  local stem = name:match("^([%w_\128-\255][%w_%-. \128-\255]*)%.json$")
  local device = stem and stem:match("^[^. ]*"):lower()
  if
    not stem
    or #name > 200
    or WINDOWS_DEVICES[device]
    or device:find("^com%d$")
    or device:find("^lpt%d$")
  then
    error("a new file's name has letters, digits, spaces, _ or -, and ends in .json", 0)
  elseif not model.folder then
    error("the game gave no folder to write in; use Download", 0)
  end
  local file = File.at(model.folder .. name)
  if not file or file.path ~= model.folder .. name or file:exists() then
    error(("%s exists, or its folder is gone; choose another name"):format(name), 0)
  end
  return like(model, file, file.path)
end

return Documents
