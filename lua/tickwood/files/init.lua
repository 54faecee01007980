-- Trees from files: Tickwood's own JSON, and what three families of editors save. See docs/files.md.
--
-- Each reader turns its document into entries of Tickwood's format, in which foreign nodes have types
-- such as "btcpp.Repeat". One builder makes nodes of those, and Dump writes them back.
local require = require("tickwood.base.loader").require

local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local build = require("tickwood.files.build")
local description = require("tickwood.tree.description")
local dump = require("tickwood.files.dump")
local interpreted = require("tickwood.files.interpreted")
local leaves = require("tickwood.files.leaves")
local limits = require("tickwood.files.limits")
local loaded = require("tickwood.files.loaded")
local ports = require("tickwood.files.btcpp.ports")
local problems = require("tickwood.files.problems")
local programs = require("tickwood.tree.programs")
local source = require("tickwood.files.source")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")
blame.exempt()

local files = { Template = leaves.Template, Input = ports.input, Output = ports.output }

---@class tickwood.LoadOptions
---@field stub? boolean unknown names become placeholders that succeed
---@field tree? string which tree of the file to load
---@field dialect? string which runtime's meaning to keep, where the file does not tell
---@field directory? string where Parse looks for includes
---@field enums? table<string, any> constants for BehaviorTree.CPP's scripts
---@field methods? boolean lets the file call the methods of the game's objects
---@field warn? fun(line: string) gets each warning, in place of the standard error stream

---@class tickwood.LoadInfo
---@field format "tickwood"|"btcpp-xml"|"behavior3-json"|"behavior3editor-json"
---@field files string[] every file that was read
---@field stubs string[] the names that became placeholders, sorted
---@field warnings? string[] if there are any

---What imported nodes know of their load when they are ticked.
---@class tickwood.Setting
---@field lenient boolean loaded with `stub`, so keys that the game would set may be unset
---@field has_stubs? boolean
---@field entries? table<string, boolean> the keys that a script may assign before they are set
---@field enums table<string, any>
---@field [tickwood.Dialect] function what compiles its scripts

---The state of one call of Read.
---@class tickwood.Load
---@field leaves table
---@field options tickwood.LoadOptions
---@field setting tickwood.Setting
---@field problems tickwood.Problems
---@field trees table<any, {root: any, place: string, params: table?}>
---@field is_imported? boolean a reader made the entries, and gave each its `where`
---@field may_leave_unread? boolean all who see the data go through tickwood.files.values
---@field has_unread? boolean some file has been left partly unread
---@field unknown table the names that `leaves` lacks: in order, and by name
---@field functions? table<string, function> placeholders for the unknown functions of expressions
---@field builtins? table the format's own names, for near matches
---@field files string[]
---@field sources table<string, tickwood.Source|false>
---@field including string[]
---@field read fun(path: string): string?, string? gives an included file's bytes

local FORMATS = {
  ["tickwood"] = { reader = "tickwood.files.document", dialects = {} },
  ["btcpp-xml"] = { reader = "tickwood.files.btcpp.read", dialects = { "3", "4" } },
  ["behavior3-json"] = {
    reader = "tickwood.files.behavior3.read",
    dialects = { "go", "js", "python" },
  },
  ["behavior3editor-json"] = { reader = "tickwood.files.editor.read", dialects = { "lua", "ts" } },
}

local OPTIONS = {
  stub = "boolean",
  tree = "text",
  dialect = "text",
  directory = "text",
  enums = "values",
  methods = "boolean",
  warn = "function",
}

---@param load tickwood.Load
---@param file tickwood.Source
local function format_of(load, file)
  if file.syntax == "xml" then
    return "btcpp-xml"
  end
  -- No palette is that long, and looking into it would read it all.
  local data = values.unread(file.data) <= limits.NODES and file.data or {}
  local root = data.tickwood == nil and values.object(data.root) or {}
  if data.tickwood ~= nil or root.type or root.leaf or root.tree then
    return "tickwood"
  elseif root.name or root.path then
    return "behavior3editor-json"
  end
  local inner = values.is_object(data.data) and data.data or data
  if inner.nodes or values.is_list(inner.trees) then
    return "behavior3-json"
  elseif values.object(data[1]).name or inner.custom_nodes then
    load.problems:fatal(file.name, "this is a palette of node types, and holds no tree")
  elseif data.root ~= nil and data.name then
    load.problems:fatal(file.name, "this is an empty tree: its root has no node")
  end
  load.problems:fatal(
    file.name,
    'this is not a tree file of any known format; one of Tickwood\'s is {"tickwood": 1, "root": ...}'
  )
end

---@return tickwood.Source
local function open(load, path, content)
  local name = path or (type(content) == "table" and "(table)" or "(text)")
  local directory = load.options.directory
  directory = directory and directory:gsub("[^/\\]$", "%0/") or source.directory(path or "")
  if type(content) == "table" then
    return { name = name, directory = directory, syntax = "json", data = content }
  end
  if not content then
    local reason
    content, reason = source.read(path)
    if not content and path:find("^%s*[{<]") then
      blame.raise("Load: this is the text of a tree, not a path; use bt.Parse")
    elseif not content then
      load.problems:fatal(name, "cannot read the file: %s", reason)
    end
  end
  if path then
    source.begin(load, path)
  end
  local file = source.parse(load, name, directory, content)
  load.problems:raise()
  return assert(file)
end

local function check_dialect(load, file, format)
  local dialect, known = load.options.dialect, FORMATS[format].dialects
  if dialect and not values.set(table.concat(known, " "))[dialect] then
    local choices = known[1] and "its dialects are " .. table.concat(known, ", ") or "it has none"
    local hint = suggest.hint(dialect, known)
    load.problems:fatal(file.name, '%s has no dialect "%s" (%s)%s', format, dialect, choices, hint)
  end
end

local function check_leaves(caller, bound)
  if type(bound) ~= "nil" and not arguments.is_table(bound) then
    local got = arguments.show(bound)
    blame.raise("%s: leaves must be a table of functions by name, got %s", caller, got)
  end
end

-- A boolean or a string cannot be a leaf, so under an option's name it is that option, misplaced.
local function check_no_options(caller, bound)
  for _, name in ipairs(values.keys(OPTIONS)) do
    local kind = type(rawget(bound, name))
    if kind == "boolean" or kind == "string" then
      local form = "%s: %s is an option; those follow the leaves, as in %s(..., {}, {%s = ...})"
      blame.raise(form, caller, name, caller, name)
    end
  end
end

local LARGE_KILOBYTES = 32 * 1024

local function kilobytes_in_use()
  local can_tell, is_running = pcall(collectgarbage, "isrunning")
  return can_tell and is_running and collectgarbage("count") or 0
end

-- Where reading has doubled the heap, a collection costs little beside it, and the nodes then take
-- the place of the file's data.
local function collect_if_large(before)
  if kilobytes_in_use() > math.max(2 * before, LARGE_KILOBYTES) then
    collectgarbage()
  end
end

-- The file's data and its entries are let go as soon as they can be, to keep the peak of memory low.
local function make(load, file, kilobytes)
  local format = format_of(load, file)
  check_dialect(load, file, format)
  load.is_imported = format ~= "tickwood"
  local root, place, stands_alone = require(FORMATS[format].reader)(load, file)
  file.data, load.sources = nil, {}
  if not (stands_alone and file.is_small) then
    limits.check(load, root, problems.step(load, place, root))
  end
  collect_if_large(kilobytes)
  return build(load, root, place), format, file.name
end

local function print_warning(line)
  if io and io.stderr then
    io.stderr:write(line, "\n")
  end
end

local function read(caller, path, content, bound, options, reader)
  check_leaves(caller, bound)
  if bound and options == nil then
    check_no_options(caller, bound)
  end
  options = arguments.options(caller, options, OPTIONS)
  ---@type tickwood.Load
  local load = {
    leaves = bound or {},
    options = options,
    setting = { lenient = options.stub == true, enums = options.enums or {} },
    problems = problems.new(),
    trees = {},
    may_leave_unread = true,
    unknown = {},
    files = {},
    sources = {},
    including = {},
    read = reader or source.read,
  }
  local kilobytes = kilobytes_in_use()
  local node, format, name = interpreted(make, load, open(load, path, content), kilobytes)
  local stubs = leaves.settle(load)
  load.setting.has_stubs = stubs[1] ~= nil
  load.problems:raise()
  load.trees, load.unknown = {}, {}
  -- Spawn finds this program again, so checking the tree here costs nothing more.
  local compiled, message = pcall(programs.of, node)
  if not compiled then
    -- The compiler may have given the place already, and perhaps the line.
    local place, rest = tostring(message):match("^(" .. name:gsub("%p", "%%%0") .. "[:%d]*): (.*)")
    load.problems:fatal(place or name, "%s", rest or message)
  end
  if path and not reader and type(content) ~= "table" then
    loaded.note(node, path, load.leaves, options)
  end
  local warnings, warn = load.problems.warnings, options.warn or caller ~= "Read" and print_warning
  for _, line in ipairs(warn and warnings or {}) do
    warn(line)
  end
  return node,
    { format = format, files = load.files, stubs = stubs, warnings = warnings[1] and warnings }
end

local function check_content(caller, content)
  if type(content) ~= "string" and not arguments.is_table(content) then
    local got = arguments.show(content)
    blame.raise("%s: expected the text of a tree file, or a table, got %s", caller, got)
  end
end

---Loads a tree, and tells what was read. Raises one string that lists every problem.
---@param path? string the file to read; with `text`, only its name and folder are used
---@param text? string|table
---@param bound? table functions, nodes and Templates by name
---@param options? tickwood.LoadOptions
---@param reader? fun(path: string): string?, string? reads includes, for a trial of unsaved text
---@return tickwood.Node
---@return tickwood.LoadInfo
function files.Read(path, text, bound, options, reader)
  if path ~= nil then
    arguments.check("Read", "the path", "text", path)
  end
  if path == nil or text ~= nil then
    check_content("Read", text)
  end
  local node, info = read("Read", path, text, bound, options, reader)
  return node, info
end

---Loads a tree from a file, whose format is told from its content.
---@param path string
---@param bound? table functions, nodes and Templates by name
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function files.Load(path, bound, options, ...)
  arguments.check("Load", "the path", "text", path)
  arguments.no_more("Load", "bt.Load(path, [leaves], [options])", ...)
  return (read("Load", path, nil, bound, options))
end

---Loads a tree from the text of a file, or from a table of the same shape.
---@param text string|table
---@param bound? table functions, nodes and Templates by name
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function files.Parse(text, bound, options, ...)
  check_content("Parse", text)
  arguments.no_more("Parse", "bt.Parse(text, [leaves], [options])", ...)
  if type(text) == "string" and not text:find("[{<[%c]") and text:find("%.%w+$") then
    blame.raise("Parse: %s is a path, not the text of a tree; use bt.Load", arguments.show(text))
  end
  return (read("Parse", nil, text, bound, options))
end

---Writes a tree in Tickwood's JSON. A function is written as its name in `bound`, the name that it
---was loaded by, or its node's name.
---@param node tickwood.Node
---@param bound? table
---@return string
function files.Dump(node, bound, ...)
  if not description.is_node(node) then
    blame.raise("Dump: expected a node, got %s", arguments.show(node))
  end
  check_leaves("Dump", bound)
  arguments.no_more("Dump", "bt.Dump(node, [leaves])", ...)
  programs.of(node)
  return (interpreted(dump, node, bound or {}, blame.where()))
end

return files
