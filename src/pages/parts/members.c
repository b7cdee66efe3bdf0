#include "pages/parts/members.h"

#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"

enum {
    BITS_PER_BYTE = 8,
    CACHE_LINE_BITS = 64 * BITS_PER_BYTE,
    MAP_WIDTH = 10000,
    DEEPEST_INDENT = 3
};

static const struct {
    const char *class_name, *text;
} looks[] = {
    [PIECE_FIELD] = {"field", NULL},
    [PIECE_UNNAMED_BITS] = {"field", "unnamed bit-field"},
    [PIECE_BASE] = {"field", NULL},
    [PIECE_HOLE] = {"padding", "hole"},
    [PIECE_TAIL_PADDING] = {"padding", "tail padding"},
    [PIECE_BASES] = {"unplaced", "base classes or vtable pointer, with any padding after them"},
    [PIECE_VTABLE] = {"unplaced", "vtable pointer, with any padding after it"},
    [PIECE_VIRTUAL_BASES] = {"unplaced", "padding, or virtual bases"},
    [PIECE_UNKNOWN] = {"unplaced", "no named field"},
};

const char *members_title(const Members *members)
{
    if (members->layout.count > 0)
        return "Other members";
    return members->type->kind == KIND_ENUM ? "Enumerators" : "Members";
}

/* Where the name stands in the signature as a word of its own: last in a field's, since its type
 * may have the same name, and else first. Past the end if it is not there. */
static size_t find_name(const Member *member)
{
    const char *text = member->signature;
    const char *name = member->symbol->name;
    size_t found = strlen(text);
    for (const char *at = text; *name && (at = strstr(at, name)); at++) {
        if ((at > text && is_word_byte(at[-1])) || is_word_byte(at[strlen(name)]))
            continue;
        found = (size_t)(at - text);
        if (member->symbol->kind != KIND_FIELD || at[strlen(name)] == ')')
            break;
    }
    return found;
}

static void write_declaration(const Page *page, const Member *member)
{
    Slice text = slice_of(member->signature);
    Highlighter highlighter = highlighter_start(text);
    size_t start = find_name(member);
    html(page->out, "<code>");
    highlight(&highlighter, page, 0, start);
    if (start == text.length)
        html(page->out, " ");
    link_text(page, NULL, address_of_symbol(member->symbol->id), member->symbol->name);
    highlight(&highlighter, page, MIN(start + strlen(member->symbol->name), text.length),
              text.length);
    if (member->value)
        html(page->out, " = <i class=\"n\">%s</i>", member->value);
    html(page->out, "</code>");
}

void members_write(const Page *page, const Members *members)
{
    html(page->out,
         "<table class=\"grid\" translate=\"no\">\n<thead><tr><th class=\"kind\">Kind</th>"
         "<th>Member</th><th class=\"figure\">Uses</th></tr></thead>\n<tbody>\n");
    for (const Member *member = members->items; member < members->items + members->count;
         member++) {
        html(page->out, "<tr><td class=\"kind\">%s</td><td>",
             symbol_kind_name(member->symbol->kind));
        write_declaration(page, member);
        html(page->out, "</td>");
        listing_write_figure(page, member->uses);
        html(page->out, "</tr>\n");
    }
    html(page->out, "</tbody></table>\n");
}

/* "4 bytes", "3 bits" or "2 bytes and 5 bits" */
static void write_amount(const Page *page, uint64_t bits)
{
    bool has_bytes = bits >= BITS_PER_BYTE || bits == 0;
    if (has_bytes)
        html_count_of(page->out, bits / BITS_PER_BYTE, "byte");
    if (bits % BITS_PER_BYTE) {
        html(page->out, "%s", has_bytes ? " and " : "");
        html_count_of(page->out, bits % BITS_PER_BYTE, "bit");
    }
}

static void write_totals(const Page *page, const Layout *layout)
{
    html(page->out, "<p class=\"remark\">");
    write_amount(page, layout->size_bits);
    if (layout->holes > 0) {
        html(page->out, ", with ");
        write_amount(page, layout->hole_bits);
        html(page->out, " in ");
        html_count_of(page->out, layout->holes, "hole");
    }
    if (layout->tail_bits > 0) {
        html(page->out, "%s", layout->holes > 0 ? " and " : ", with ");
        write_amount(page, layout->tail_bits);
        html(page->out, " of tail padding");
    }
    html(page->out, ".</p>\n");
}

static unsigned map_position(const Layout *layout, uint64_t bits)
{
    return (unsigned)((double)MIN(bits, layout->size_bits) * (double)MAP_WIDTH /
                      (double)MAX(layout->size_bits, 1));
}

/* The whole record as a strip, to scale. The table says all that it shows. */
static void write_map(const Page *page, const Layout *layout)
{
    html(page->out,
         "<svg class=\"bytes\" viewBox=\"0 0 %u 1\" preserveAspectRatio=\"none\" "
         "aria-hidden=\"true\">",
         (unsigned)MAP_WIDTH);
    for (const LayoutPiece *piece = layout->pieces; piece < layout->pieces + layout->count;
         piece++) {
        unsigned start = map_position(layout, piece->offset_bits);
        unsigned end = map_position(layout, piece->offset_bits + piece->size_bits);
        if (piece->depth == 0 && end > start)
            html(page->out,
                 "<rect class=\"%s\" x=\"%u\" width=\"%u\" height=\"1\"><title>%s</title></rect>",
                 looks[piece->kind].class_name, start, end - start,
                 piece->field.symbol ? piece->field.symbol->name : looks[piece->kind].text);
    }
    html(page->out, "</svg>\n");
}

static void write_place(const Page *page, const LayoutPiece *piece)
{
    html(page->out, "<td class=\"figure\">");
    html_count(page->out, piece->offset_bits / BITS_PER_BYTE);
    if (piece->is_bit_field || piece->offset_bits % BITS_PER_BYTE)
        html(page->out, ":%u", (unsigned)(piece->offset_bits % BITS_PER_BYTE));
    html(page->out, "</td><td class=\"figure\">");
    if (piece->is_bit_field || piece->size_bits % BITS_PER_BYTE)
        html_count_of(page->out, piece->size_bits, "bit");
    else if (piece->kind == PIECE_FIELD && !piece->has_size)
        html(page->out, "flexible");
    else
        html_count(page->out, piece->size_bits / BITS_PER_BYTE);
    html(page->out, "</td>");
}

/* `goes_back` parts one member of a union from the one before. */
static void write_piece(const Page *page, const LayoutPiece *piece, bool goes_back)
{
    html(page->out, "<tr class=\"%s%s\">", looks[piece->kind].class_name,
         goes_back ? " again" : "");
    write_place(page, piece);
    unsigned indent = MIN(piece->depth, (unsigned)DEEPEST_INDENT);
    if (piece->kind == PIECE_BASE) {
        html(page->out, "<td colspan=\"2\">%sbase <code>", piece->is_virtual ? "virtual " : "");
        link_text(page, NULL, address_of_symbol(piece->field.symbol->id),
                  piece->field.symbol->qualified);
        html(page->out, "</code></td></tr>\n");
        return;
    }
    if (piece->kind == PIECE_UNNAMED_BITS) {
        Slice text = slice_of(piece->field.signature);
        Highlighter highlighter = highlighter_start(text);
        html(page->out, "<td colspan=\"2\" class=\"depth-%u\"><code>", indent);
        highlight(&highlighter, page, 0, text.length);
        html(page->out, "</code> <small class=\"tag\">unnamed</small></td></tr>\n");
        return;
    }
    if (piece->kind != PIECE_FIELD) {
        html(page->out, "<td colspan=\"2\">%s</td></tr>\n", looks[piece->kind].text);
        return;
    }
    html(page->out, "<td class=\"depth-%u\">", indent);
    write_declaration(page, &piece->field);
    if (piece->overlaps)
        html(page->out, " <small class=\"tag\">overlaps</small>");
    html(page->out, "</td>");
    listing_write_figure(page, piece->field.uses);
    html(page->out, "</tr>\n");
}

void members_write_layout(const Page *page, const Layout *layout)
{
    write_totals(page, layout);
    write_map(page, layout);
    html(page->out,
         "<table class=\"grid\" translate=\"no\">\n<thead><tr><th class=\"figure\">Offset</th>"
         "<th class=\"figure\">Size</th><th>Field</th><th "
         "class=\"figure\">Uses</th></tr></thead>\n<tbody>\n");
    uint64_t line = 0;
    uint64_t end = 0;
    for (const LayoutPiece *piece = layout->pieces; piece < layout->pieces + layout->count;
         piece++) {
        if (piece->offset_bits / CACHE_LINE_BITS > line) {
            line = piece->offset_bits / CACHE_LINE_BITS;
            html(page->out, "<tr class=\"boundary\"><td colspan=\"4\">64-byte line ");
            html_count(page->out, line);
            html(page->out, ", from offset ");
            html_count(page->out, line * CACHE_LINE_BITS / BITS_PER_BYTE);
            html(page->out, "</td></tr>\n");
        }
        write_piece(page, piece, piece->overlaps && piece->offset_bits < end);
        end = piece->depth ? end : piece->offset_bits + piece->size_bits;
    }
    html(page->out, "</tbody></table>\n");
}
