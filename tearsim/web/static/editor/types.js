// The shapes that the editor's scripts pass to each other. The server's JSON is not typed further.

/** @typedef {Record<string, any>} Json */
/** @typedef {number[]} Point */

/**
 * @typedef {object} Icon
 * @property {string} id
 * @property {string} kind
 * @property {string} side
 * @property {Point} at
 * @property {number} size
 * @property {number} rotate
 * @property {string} [notes]
 */

/**
 * @typedef {object} Draft
 * @property {Json} paper The sheet file's content, less its icons.
 * @property {Icon[]} icons
 * @property {Json} stencils
 * @property {Json} looks
 * @property {Json} [given] The deck of --deck and --add-deck, which is not saved with the sheet.
 * @property {[string, string][]} [renames] Each kind's old and new name, in the order of renaming.
 * @property {string} [tuning] The job whose result it has taken.
 * @property {string} [origin] Shared by all drafts that were made by editing one reading of a file.
 */

/**
 * @typedef {object} SheetFile
 * @property {string} folder
 * @property {string} source
 * @property {string | null} name Where Save writes without asking.
 * @property {string} suggestion
 * @property {string | null} stamp
 * @property {boolean} [isDownload] It is on the designer's device and not in the server's folder, so Save downloads it.
 * @property {string} [origin] That of the drafts which may be saved over it without a question.
 */

/**
 * @typedef {object} Desk See desk.js.
 * @property {Json} stock
 * @property {Draft} draft
 * @property {Json} view
 * @property {Json} sent
 * @property {Json} deck
 * @property {SheetFile} file
 * @property {string} disk
 * @property {string} work
 * @property {string} tab
 * @property {Json | null} findings
 * @property {Json[]} tears
 * @property {Json[]} cards
 * @property {{preset: string, invent: boolean}} [made] Set when a game has been made from pictures.
 * @property {Json | null} backgrounds
 * @property {Icon[]} pickedIcons
 * @property {(events: string, listener: () => unknown) => void} on
 * @property {(name: string, value: unknown) => void} set
 * @property {(draft: Draft, how?: {run?: string}) => void} change
 * @property {(ids: string[]) => void} pick
 * @property {() => void} undo
 * @property {() => void} redo
 * @property {Draft} saved
 * @property {Draft[]} past
 * @property {Draft[]} future
 * @property {boolean} edited
 * @property {boolean} hasUnfinishedWork
 * @property {Json} kept
 * @property {(name: string, value: unknown) => void} keep
 * @property {EventTarget["addEventListener"]} addEventListener
 */

export {};
