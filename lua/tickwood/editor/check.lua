-- Loads unsaved text as the game would, and says which node each problem belongs to.
local File = require("tickwood.editor.file")
local entries = require("tickwood.editor.entries")
local files = require("tickwood.files")
local json = require("tickwood.json")
local lint = require("tickwood.inspect.lint")
local problems = require("tickwood.files.problems")
local programs = require("tickwood.tree.programs")
local source = require("tickwood.files.source")
local values = require("tickwood.files.values")

local check = {}

-- The whole text comes in one request, with its quotes and line ends escaped.
local MOST_BYTES = 2 * 1024 * 1024

---@param document tickwood.editor.Document
---@param text string
---@return string? problem If the text is more than the editor takes.
function check.size(document, text)
  local problem = " is over the editor's limit of 2 MiB; split it into includes"
  return #text > MOST_BYTES and document.name .. problem or nil
end

---@class tickwood.editor.Note
---@field message string
---@field pointer? string
---@field warning? boolean It does not keep the tree from loading.

---The loader's options for a document, with some of them changed.
---@param document tickwood.editor.Document
---@param changes table
---@return tickwood.LoadOptions
function check.options(document, changes)
  local options = {}
  for _, given in ipairs({ document.options, changes }) do
    for name, value in pairs(given) do
      options[name] = value
    end
  end
  return options
end

---A reader of includes for which the document holds `text` already.
---@param document tickwood.editor.Document
---@param text string
---@return fun(path: string): string?, string?
function check.reader(document, text)
  return function(path)
    local file = File.at(path)
    if file and document.file and file.path == document.file.path then
      return text
    end
    return source.read(path)
  end
end

---A file whose root runs these named trees, with 1 for each parameter that has no default.
---@param data table
---@param names string[]
---@return table
function check.running(data, names)
  local uses = {}
  for index, name in ipairs(names) do
    local args = {}
    for key, default in pairs(values.object(values.object(values.object(data.trees)[name]).params)) do
      args[key] = values.is_null(default) and 1 or nil
    end
    uses[index] = { tree = name, args = args }
  end
  -- Under a Parallel, none of them is out of reach.
  local root = #uses == 1 and uses[1] or { type = "Parallel", children = uses }
  return { tickwood = 1, include = data.include, trees = data.trees, root = root }
end

-- The pointer of each place, as the loader spells it.
local function pointers_by_place(data, name)
  local pointers, load = {}, { places = {} }
  entries.walk_all(data, function(step, above)
    local place = problems.step(load, above, step.entry, step.index)
    pointers[problems.spell(place)] = step.pointer
    return place
  end, function(tree)
    return tree and ('%s: tree "%s"'):format(name, tree) or name
  end)
  return pointers
end

-- A name may hold any sign, so the place is the longest start of the line that is one.
local function locate(line, pointers)
  local pointer, message = nil, line
  for at in line:gmatch("()[:/]") do
    local found = pointers[line:sub(1, at - 1)]
    if found then
      pointer, message = found, line:sub(at + 1):gsub("^ ", "")
    end
  end
  return pointer, message
end

local BELOW = values.set("child children states keys comment name")
local NO_SETTING = values.set("child children states trees on_halt keys args value mapping")

local function mentions(value, pattern)
  for field, item in pairs(values.is_list(value) and value or values.object(value)) do
    if not BELOW[field] and mentions(item, pattern) then
      return true
    end
  end
  return type(value) == "string" and value:find(pattern) ~= nil
end

-- The engine tells of an undeclared key by the key and the node's title, and not by its place.
local function naming_key(data, message)
  local key, first, titled = message:match("the key '(.-)'"), nil, nil
  local pattern = key and "%f[%w_]" .. key:gsub("%p", "%%%0") .. "%f[^%w_]"
  entries.walk_all(key and data or {}, function(step)
    local entry = values.object(step.entry)
    if mentions(entry, pattern) then
      local title = tostring(entry.name or entry.type or entry.leaf)
      first, titled = first or step.pointer, titled or message:find(title, 1, true) and step.pointer
    end
  end)
  return titled or first
end

-- As the node itself, or in one of its settings.
local function has_nameless_leaf(value)
  for field, item in pairs(values.is_list(value) and value or values.object(value)) do
    if field == "leaf" and item == "" or not NO_SETTING[field] and has_nameless_leaf(item) then
      return true
    end
  end
  return false
end

local function unreached(data, tree)
  local reached, names = {}, {}
  local function reach(name)
    local entry, pointer = entries.root(data, name)
    reached[name or false] = true
    entries.walk({ entry = entry, pointer = pointer }, function(step)
      local used = values.object(step.entry).tree
      if type(used) == "string" and not reached[used] then
        reach(used)
      end
    end)
  end
  reach(tree)
  for _, name in ipairs(values.keys(values.object(data.trees))) do
    names[#names + 1] = not reached[name] and name or nil
  end
  return names
end

---@class tickwood.editor.Report
---@field document tickwood.editor.Document
---@field data table
---@field reader function
---@field keys? string[]
---@field notes tickwood.editor.Note[]
---@field seen table<string, boolean>
---@field finished boolean
local Report = {}
Report.__index = Report

function Report:add(message, pointer, warning)
  local key = (pointer or "") .. " " .. message
  self.notes[#self.notes + 1] = not self.seen[key]
      and { message = message, pointer = pointer, warning = warning }
    or nil
  self.seen[key], self.finished = true, self.finished and warning == true
end

---Loads `owner`, which is the document or includes it. Returns the node, if there is no problem.
function Report:load(owner, content, options, warning)
  local ok, node, info = pcall(files.Read, owner.path, content, owner.leaves, options, self.reader)
  if ok then
    -- A field that was left empty would pass as one more stub.
    entries.walk_all(info.stubs[1] == "" and self.data or {}, function(step)
      if step.entry == "" or has_nameless_leaf(step.entry) then
        self:add("the leaf has no name", step.pointer, warning)
      end
    end)
    return node
  end
  local pointers = pointers_by_place(self.data, self.document.path)
  for line in tostring(node):gmatch("[^\n]+") do
    local pointer, message = locate(line, pointers)
    message =
      message:gsub("add it to the leaves, or load with stub = true", "the game has no such leaf")
    message = message:gsub('; give it [%a ]+[:"].*$', ""):gsub("; give it in args$", "")
    if message:sub(1, #self.document.path + 2) == self.document.path .. ": " then
      message = message:sub(#self.document.path + 3)
    end
    self:add(message, pointer or naming_key(self.data, message), warning)
  end
end

---@param node tickwood.Node What `data` loaded as.
function Report:lint(node, data, tree)
  local found, pointers = lint.by_number(node, { keys = self.keys }), {}
  local numbers = next(found) and entries.numbers(data, tree, programs.of(node)) or {}
  -- A use of a named tree and that tree's root are one node, and "/root" sorts first.
  for _, pointer in ipairs(values.keys(numbers)) do
    for _, number in
      ipairs((data == self.data or pointer:find("^/trees/")) and numbers[pointer] or {})
    do
      pointers[number] = pointers[number] or pointer
    end
  end
  local sorted = {}
  for number in pairs(found) do
    sorted[#sorted + 1] = number
  end
  table.sort(sorted)
  for _, number in ipairs(sorted) do
    for _, warning in ipairs(found[number]) do
      local place = pointers[number] and "" or warning.path .. ": "
      self:add(place .. warning.message, pointers[number], true)
    end
  end
end

---A text is finished if it loads, and so does every file that includes it.
---@param document tickwood.editor.Document
---@param text string
---@param keys? string[] Those that the game writes. Without them there is no Lint.
---@return {finished: boolean, notes: tickwood.editor.Note[]}
function check.text(document, text, keys)
  local data, problem = nil, check.size(document, text)
  if not problem then
    data, problem = entries.parse(document.name, text)
  end
  if not data then
    return { finished = false, notes = { { message = problem or 'it lacks "tickwood": 1' } } }
  end
  local report = { document = document, data = data, reader = check.reader(document, text) }
  report.notes, report.seen, report.finished = json.array(), {}, true
  setmetatable(report, Report).keys = keys

  local tree = document.options.tree
  local spare = unreached(data, tree)
  local stands_alone = tree or entries.root(data) or not spare[1] and not document.owners[1]
  local node = stands_alone and report:load(document, text, document.options)
  if node and keys then
    report:lint(node, data, tree)
  end
  for _, owner in ipairs(document.owners) do
    report:load(owner, nil, owner.options)
  end
  if spare[1] then
    local options = check.options(document, {})
    options.tree = nil
    local running = check.running(data, spare)
    node = report:load(document, running, options, stands_alone and true or nil)
    if node and keys then
      report:lint(node, running)
    end
  end
  return { finished = report.finished, notes = report.notes }
end

return check
