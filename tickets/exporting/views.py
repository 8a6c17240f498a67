from django.http import HttpResponseBase
from django.shortcuts import render

from accounts.context import StaffRequest
from tickets.exporting import archive, zipping


def export_page(request: StaffRequest) -> HttpResponseBase:
    if request.method != "POST":
        archive.require(request.user)
        return render(request, "exporting/export.html")
    return zipping.download(archive.export(request.user), archive.file_name())
